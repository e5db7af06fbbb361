package io.governor.core.bulkhead;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.bulkhead.Simulation.Knowledge;
import io.governor.core.bulkhead.Simulation.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Pools in which one connection is a large share. */
final class SmallPoolSimulationTest {
  private static final double QUERY_MILLIS = 10;
  private static final double BEGIN = 4;

  @ParameterizedTest
  @CsvSource({"ROUTED, 4", "ROUTED, 6", "ROUTED, 8", "LEARNED, 6", "LEARNED, 8"})
  void slowNeighbourGetsHalfInTimeAndNoMore(Knowledge knowledge, int pool) {
    var simulation = new Simulation(1, pool, knowledge);
    double capacity = pool * 1000 / QUERY_MILLIS;
    Stream orders = simulation.stream("/order", t -> capacity * (t < BEGIN ? 0.65 : 0.26));
    orders.queryMillis = simulation.about(QUERY_MILLIS);
    orders.countFrom = BEGIN + 3;
    Stream reports = simulation.stream("/report", t -> t < BEGIN ? 0 : 10 * pool);
    reports.queryMillis = simulation.about(500);
    reports.countFrom = BEGIN + 3;
    simulation.run(BEGIN + 10);

    assertThat(orders.servedShare()).isEqualTo(1);
    assertThat(orders.p99Millis()).isLessThan(3.5 * QUERY_MILLIS);
    assertThat(reports.servedPerSecond()).isGreaterThan(0.8 * pool);
  }
}
