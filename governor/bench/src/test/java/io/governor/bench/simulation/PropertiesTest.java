package io.governor.bench.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A quick few of the generated workloads. The bench's {@code simulate} runs a thousand. */
class PropertiesTest {
  @ParameterizedTest
  @ValueSource(longs = {5, 6, 7, 9, 13, 14, 18, 24, 27, 36})
  void everyPropertyHoldsAndEveryPermitComesBack(long seed) {
    Workload workload = Generator.draw(seed);
    var machine = new Machine(workload);
    var server = new GovernedServer(machine);
    var governed = new Run(machine, server);
    Peers peers = Peers.on(workload);

    assertThat(server.holdsNothing()).isTrue();
    for (Property property : Property.values()) {
      Double score = property.score(workload, governed, peers);
      if (score != null) {
        assertThat(score)
            .as("%s, %s", property, workload.description)
            .isGreaterThanOrEqualTo(property.bound);
      }
    }
  }

  /** Costly clients share a route with people, and their first requests run for seconds. */
  @ParameterizedTest
  @ValueSource(longs = {842, 968, 2377, 2671, 3255, 92898})
  void peopleAreNotChargedForTheCostlyClientsWhoCameWithThem(long seed) {
    Workload workload = Generator.draw(seed);
    var machine = new Machine(workload);
    var server = new GovernedServer(machine);
    var governed = new Run(machine, server);

    assertThat(Property.SPARES_THE_HEALTHY.score(workload, governed, Peers.on(workload)))
        .isGreaterThanOrEqualTo(Property.SPARES_THE_HEALTHY.bound);
    assertThat(server.holdsNothing()).isTrue();
  }

  @ParameterizedTest(name = "{1}")
  @CsvSource({
    "92896, its clients are spread over several flows",
    "93175, the queue is still short",
    "90749, its requests took ten seconds before"
  })
  void aHangingQueryLeavesThePoolToTheOthers(long seed, String unusedName) {
    Workload workload = Generator.draw(seed);
    Run governed = Run.of(workload, GovernedServer::new);

    assertThat(Property.SPARES_THE_HEALTHY.score(workload, governed, Peers.on(workload)))
        .isGreaterThanOrEqualTo(Property.SPARES_THE_HEALTHY.bound);
  }

  @ParameterizedTest(name = "{1}")
  @CsvSource({
    "51977, a flow that is over its share in a busy closed loop",
    "62283, clients who are set apart and whose first request is a long one",
    "62228, a flow that serves its newest first beside flows that do not",
    "61700, the backlog of a stall on a small pool",
    "72471, the backlog of a stall whose slow requests look like contention",
    "81612, a slow outside service whose times vary widely",
    "81788, a flow that a stall has made look slow",
    "70864, a closed loop whose users gather on the slow routes",
    "62734, a backlog that drains while some of its flows grow"
  })
  void whatStockTomcatServesIsNotHeldBack(long seed, String unusedName) {
    assertThat(Run.servedShare(Run.of(Generator.draw(seed), GovernedServer::new).outcomes()))
        .isGreaterThanOrEqualTo(Property.DOES_NO_HARM.bound);
  }

  @Test
  void aSeedAlwaysGivesTheSameRun() {
    assertThat(Trace.of(Generator.draw(5))).isEqualTo(Trace.of(Generator.draw(5)));
  }
}
