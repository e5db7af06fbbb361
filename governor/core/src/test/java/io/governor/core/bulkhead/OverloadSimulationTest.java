package io.governor.core.bulkhead;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.bulkhead.Simulation.Knowledge;
import io.governor.core.bulkhead.Simulation.Stream;
import java.time.Duration;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** The overload scenarios, with and without routes, on pools and queries of several sizes. */
@ParameterizedClass
@CsvSource({"ROUTED, 20, 10", "LEARNED, 20, 10", "ROUTED, 8, 25", "LEARNED, 50, 40"})
final class OverloadSimulationTest {
  private static final double BEGIN = 2;
  private static final double SETTLED = BEGIN + 3;
  private static final double END = SETTLED + 5;

  private final Simulation simulation;
  private final int pool;
  private final double queryMillis;
  private final double capacity;

  OverloadSimulationTest(Knowledge knowledge, int pool, double queryMillis) {
    this.pool = pool;
    this.queryMillis = queryMillis;
    capacity = pool * 1000 / queryMillis;
    simulation = new Simulation(7, pool, knowledge);
  }

  @BeforeEach
  void warmWithCalmTraffic() {
    orders(t -> t < BEGIN ? 0.7 : 0);
  }

  @AfterEach
  void everyPermitIsBack() {
    for (Bulkhead bulkhead : List.of(simulation.main, simulation.workers)) {
      assertThat(bulkhead.status().running()).isZero();
      assertThat(bulkhead.status().used()).isZero();
      assertThat(bulkhead.status().underPressure()).isFalse();
    }
    assertThat(simulation.room.taken()).isZero();
  }

  @Test
  void surgeIsServedAtCapacityAndPromptly() {
    Stream orders = orders(steady(5));
    simulation.run(END);

    assertThat(orders.servedPerSecond()).isGreaterThan(0.98 * capacity);
    assertThat(orders.p99Millis()).isLessThan(2.2 * queryMillis);
  }

  @Test
  void mildOverloadIsServedNearCapacity() {
    Stream orders = orders(steady(1.3));
    simulation.run(END);

    assertThat(orders.servedPerSecond()).isGreaterThan(0.95 * capacity);
    assertThat(orders.p99Millis()).isLessThan(3 * queryMillis);
  }

  @Test
  void calmTrafficIsServedInFullTwoSecondsAfterASurge() {
    Stream orders = orders(t -> t < BEGIN ? 0 : t < SETTLED ? 5 : 0.8);
    orders.countFrom = SETTLED + 2;
    simulation.run(END);

    assertThat(orders.servedShare()).isEqualTo(1);
  }

  @Test
  void burstIsAbsorbed() {
    Stream orders = orders(t -> t >= SETTLED && t < SETTLED + 0.1 ? 4.3 : 0);
    simulation.run(END);

    assertThat(orders.servedShare()).isEqualTo(1);
  }

  @Test
  void peopleAreServedThroughAFloodOfScripts() {
    Stream scripts = orders(steady(2.6));
    scripts.clients = 20;
    Stream people = orders(steady(0.26));
    simulation.run(END);

    assertThat(people.servedShare()).isGreaterThan(0.995);
    assertThat(people.servedPerSecond() + scripts.servedPerSecond()).isGreaterThan(0.98 * capacity);
  }

  @Test
  void heavyClientsThatMayWaitLongAreNotStarvedByLighterOnes() {
    var patient = new Waiting(1000, Duration.ofMinutes(1));
    Stream people = orders(steady(1.1));
    people.waiting = patient;
    Stream script = orders(steady(0.1));
    script.waiting = patient;
    script.clients = 1;
    script.countFrom = BEGIN;
    script.countUntil = BEGIN + 1;
    simulation.deadlineNanos = Duration.ofSeconds(3).toNanos();
    simulation.run(END);

    assertThat(script.servedShare()).isEqualTo(1);
  }

  @Test
  void surgeOverAThousandRoutesIsServedPromptly() {
    Stream orders = orders(steady(5));
    orders.path = () -> "/shelf/" + simulation.random.nextInt(1000);
    simulation.run(END);

    assertThat(orders.servedPerSecond()).isGreaterThan(0.98 * capacity);
    assertThat(orders.p99Millis()).isLessThan(10 * queryMillis);
  }

  @Test
  void slowdownIsServedAtTheNewCapacity() {
    Stream orders = orders(steady(0.7));
    orders.queryMillis = simulation.about(4 * queryMillis);
    simulation.run(END);

    assertThat(orders.servedPerSecond()).isGreaterThan(0.96 * capacity / 4);
    assertThat(orders.p99Millis()).isLessThan(2.2 * 4 * queryMillis);
  }

  @Test
  void slowNeighbourLeavesOrdersAndPagesAlone() {
    Stream orders = orders(steady(0.26));
    Stream reports = counted(simulation.stream("/report", t -> t < BEGIN ? 0 : 10 * pool));
    reports.queryMillis = simulation.about(500);
    Stream pages = counted(simulation.stream("/page", t -> t < BEGIN ? 0 : 500));
    simulation.run(END);

    assertThat(orders.servedShare()).isEqualTo(1);
    assertThat(pages.servedShare()).isEqualTo(1);
    assertThat(orders.p99Millis()).isLessThan(2.7 * queryMillis);
    assertThat(reports.servedPerSecond()).isGreaterThan(0.8 * pool);
  }

  @Test
  void slowNeighbourThatFillsItsQueueOnlySlowlyIsSoonServedInTime() {
    Stream orders = orders(steady(0.26));
    Stream reports = counted(simulation.stream("/report", t -> t < BEGIN ? 0 : 4 * pool));
    reports.queryMillis = simulation.about(500);
    simulation.run(END);

    assertThat(orders.servedShare()).isEqualTo(1);
    assertThat(reports.servedPerSecond()).isGreaterThan(0.6 * pool);
  }

  @Test
  void timeOutsideTheDatabaseDoesNotCountAgainstThePool() {
    Stream orders = orders(steady(0.7));
    orders.outsideMillis = simulation.about(Math.min(4 * queryMillis, 80));
    orders.countFrom = BEGIN;
    simulation.run(END);

    assertThat(orders.servedShare()).isEqualTo(1);
  }

  @Test
  void slowPagesThatNeedNoPoolAreAllServed() {
    Stream pages = simulation.stream("/page", t -> t < BEGIN ? 0 : 1300);
    pages.outsideMillis = simulation.about(100);
    simulation.run(END);

    assertThat(pages.servedShare()).isEqualTo(1);
  }

  @Test
  void criticalTrafficGoesFirstAndTheRestKeepsThePoolBusy() {
    Stream critical = orders(steady(0.5));
    critical.priority = Priority.CRITICAL;
    Stream low = orders(steady(4.5));
    low.path = () -> "/reviews";
    low.priority = Priority.LOW;
    simulation.run(END);

    assertThat(critical.servedShare()).isEqualTo(1);
    assertThat(critical.p99Millis()).isLessThan(2 * queryMillis);
    assertThat(critical.servedPerSecond() + low.servedPerSecond()).isGreaterThan(0.98 * capacity);
  }

  private static DoubleUnaryOperator steady(double load) {
    return t -> t < BEGIN ? 0 : load;
  }

  /** Orders at a share of the capacity. */
  private Stream orders(DoubleUnaryOperator loadAt) {
    Stream orders = counted(simulation.stream("/order", t -> capacity * loadAt.applyAsDouble(t)));
    orders.queryMillis = simulation.about(queryMillis);
    return orders;
  }

  private static Stream counted(Stream stream) {
    stream.countFrom = SETTLED;
    return stream;
  }
}
