package io.governor.bench.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.bench.simulation.Source.Ask;
import io.governor.core.bulkhead.ResourceKind;
import java.util.ArrayList;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A burst of queries that hang, on a route that was quick a moment ago, while the pool is busy. */
class SuddenHangTest {
  private static final double ONSET = 5;

  @ParameterizedTest(name = "a pool of {0}, {1} users, and a burst from {2} clients")
  @CsvSource({"3, 3, 1", "4, 4, 50", "5, 4, 1", "5, 4, 50", "5, 20, 1", "10, 9, 1", "20, 30, 3"})
  void isBlamedAndLeavesAConnectionToTheOthers(int pool, int users, int clients) {
    var workload = new Workload(pool, pool, ONSET + 8);
    Work query = Work.ofQuery(0.02);
    Source quick =
        workload
            .add("quick", (at, r) -> Ask.get("/quick", query.times(r.nextDouble(0.9, 1.1))))
            .users(users)
            .patience(3);
    workload.add("before", (at, r) -> Ask.get("/report", query)).users(1).between(0, ONSET - 1);
    workload
        .add("burst", (at, r) -> Ask.get("/report", Work.ofQuery(30)))
        .perSecond(5000)
        .clients(clients)
        .between(ONSET, ONSET + 0.01);

    var machine = new Machine(workload);
    var server = new GovernedServer(machine);
    var heaviest = new ArrayList<String>();
    machine.clock.sleep(
        ONSET + 2,
        () ->
            server.status().resources().stream()
                .filter(resource -> resource.kind() == ResourceKind.POOL)
                .forEach(resource -> heaviest.add(resource.heaviest().template())));

    var run = new Run(machine, server);

    assertThat(Run.servedShare(run.outcomes().filter(o -> o.source() == quick))).isEqualTo(1);
    assertThat(heaviest).containsExactly("GET /report");
  }
}
