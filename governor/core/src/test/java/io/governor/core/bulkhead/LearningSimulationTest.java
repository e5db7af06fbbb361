package io.governor.core.bulkhead;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.bulkhead.Simulation.Knowledge;
import io.governor.core.bulkhead.Simulation.Stream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What Governor does with no routes to go by, and with a pool that it cannot see. */
final class LearningSimulationTest {
  @ParameterizedTest
  @CsvSource({"20, 10", "2, 2", "60, 40"})
  void hiddenPoolIsServedAtCapacityAndPromptly(int pool, double millis) {
    double capacity = pool * 1000 / millis;
    var simulation = new Simulation(1, pool, Knowledge.HIDDEN);
    Stream orders = simulation.stream("/order", t -> capacity * (t < 2 ? 0.7 : 5));
    orders.queryMillis = simulation.about(millis);
    orders.countFrom = 5;
    simulation.run(12);

    assertThat(orders.servedPerSecond()).isGreaterThan(0.95 * capacity);
    assertThat(orders.p99Millis()).isLessThan(3.5 * millis);
  }

  @ParameterizedTest
  @CsvSource({"5, 0", "1, 0", "50, 0", "5, 50"})
  void processorBoundLaneIsServedAtCapacityAndPromptly(double computeMillis, double idleMillis) {
    double capacity = SharedProcessors.COUNT * 1000 / computeMillis;
    var simulation = new Simulation(5, 1, Knowledge.HIDDEN);
    Stream orders = simulation.stream("/order", t -> capacity * (t < 4 ? 0.5 : 5));
    orders.computeMillis = simulation.about(computeMillis);
    orders.outsideMillis = simulation.about(idleMillis);
    orders.countFrom = 7 + computeMillis / 10;
    simulation.run(orders.countFrom + 7);

    assertThat(orders.servedPerSecond()).isGreaterThan(0.9 * capacity);
    assertThat(orders.p99Millis()).isLessThan(14 * computeMillis + 3 * idleMillis);
  }

  @ParameterizedTest
  @CsvSource({"5, 0", "1, 0", "20, 0", "2, 40"})
  void processorsAtEightyPercentRefuseNothing(double computeMillis, double idleMillis) {
    var simulation = new Simulation(6, 1, Knowledge.HIDDEN);
    Stream orders =
        simulation.stream("/order", t -> 0.8 * SharedProcessors.COUNT * 1000 / computeMillis);
    orders.computeMillis = () -> computeMillis * simulation.random.nextExponential();
    orders.outsideMillis = () -> idleMillis * simulation.random.nextExponential();
    simulation.run(60);

    assertThat(orders.offered).isPositive();
    assertThat(orders.refused).isZero();
  }

  @ParameterizedTest
  @CsvSource({"4, 50, 5, 5", "10, 200, 5, 8", "10, 50, 5, 3", "4, 50, 0, 15"})
  void smallAndSlowHiddenPoolRecoversInSeconds(
      int pool, double millis, double calmSeconds, double secondsToRecover) {
    double capacity = pool * 1000 / millis;
    var simulation = new Simulation(1, pool, Knowledge.HIDDEN);
    Stream orders = simulation.stream("/order", t -> capacity * (t < calmSeconds ? 0.5 : 4));
    orders.queryMillis = simulation.about(millis);
    orders.countFrom = calmSeconds + secondsToRecover;
    simulation.deadlineNanos = TimeUnit.SECONDS.toNanos(2);
    simulation.run(orders.countFrom + 10);

    assertThat(orders.servedPerSecond()).isGreaterThan(0.9 * capacity);
  }

  @Test
  void laneThatTurnsSlowForAnotherReasonWhileTheProcessorsAreBusyLosesNothing() {
    var simulation = new Simulation(7, 1, Knowledge.HIDDEN);
    Stream orders = simulation.stream("/order", t -> 800);
    orders.computeMillis = () -> 2 * simulation.random.nextExponential();
    orders.outsideMillis = () -> simulation.seconds() < 5 ? 1 : 100;
    simulation.run(30);

    assertThat(orders.offered).isPositive();
    assertThat(orders.refused).isZero();
  }

  @Test
  void aFewSlowRequestsDoNotCollapseTheLimit() {
    var simulation = new Simulation(2, 20, Knowledge.HIDDEN);
    Stream orders = simulation.stream("/order", t -> 4000);
    orders.queryMillis = () -> simulation.random.nextDouble() < 0.03 ? 500 : 10;
    orders.countFrom = 5;
    simulation.run(60);

    assertThat(orders.servedPerSecond()).isGreaterThan(0.9 * 20 * 1000 / (0.03 * 500 + 0.97 * 10));
  }

  @Test
  void limitDoesNotCreepUpInALongOverloadAndClimbsBackAfterIt() {
    var simulation = new Simulation(3, 10, Knowledge.HIDDEN);
    double recovery = 600;
    Stream slow = simulation.stream("/order", t -> t < recovery ? 1000 : 0);
    slow.queryMillis = simulation.about(40);
    slow.countFrom = recovery - 30;
    Stream recovered = simulation.stream("/order", t -> t < recovery ? 0 : 1000);
    recovered.queryMillis = simulation.about(5);
    recovered.outsideMillis = simulation.about(100);
    recovered.countFrom = recovery + 20;
    simulation.run(recovery + 25);

    assertThat(slow.servedNanos.size() / 30.0).isGreaterThan(0.95 * 250);
    assertThat(slow.p99Millis()).isLessThan(3.5 * 40);
    assertThat(recovered.servedShare()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({"7", "40", "1000000"})
  void crawlerWinsNoLargerShareByLookingLikeMany(int pages) {
    var simulation = new Simulation(4, 20, Knowledge.LEARNED);
    Stream orders = simulation.stream("/order", t -> 800);
    orders.queryMillis = simulation.about(10);
    orders.countFrom = 5;
    Stream logins = simulation.stream("/login", t -> 20);
    logins.queryMillis = simulation.about(10);
    logins.countFrom = 5;
    Stream crawler = simulation.stream("", t -> t < 2 ? 0 : 9000);
    crawler.path = () -> "/" + letters(simulation.random.nextInt(pages));
    crawler.queryMillis = simulation.about(10);
    simulation.run(12);

    assertThat(orders.servedShare()).isGreaterThan(0.99);
    assertThat(logins.servedShare()).isGreaterThan(0.99);
  }

  @ParameterizedTest
  @EnumSource(names = {"LEARNED", "HIDDEN"})
  void nothingIsRefusedAtUpToEightyPercentOfCapacity(Knowledge knowledge) {
    for (int seed = 0; seed < 200; seed++) {
      assertThat(randomApplication(seed, knowledge))
          .as("seed %d", seed)
          .allMatch(stream -> stream.refused == 0);
    }
  }

  /** Up to six kinds of request, from 2 to 200 ms, steady or on a ramp, from a cold start. */
  private static List<Stream> randomApplication(long seed, Knowledge knowledge) {
    var random = new SplittableRandom(seed);
    int pool = random.nextInt(4, 41);
    double load = random.nextDouble(0.5, 0.8);
    double rampSeconds = random.nextBoolean() ? 0 : 4;
    double[] shares = random.doubles(random.nextInt(1, 7), 0.05, 1).toArray();
    double allShares = Arrays.stream(shares).sum();
    var simulation = new Simulation(seed, pool, knowledge);
    simulation.deadlineNanos = TimeUnit.MINUTES.toNanos(1);
    var streams = new ArrayList<Stream>();
    for (double share : shares) {
      double millis = 2 * Math.pow(100, random.nextDouble());
      double outside = random.nextBoolean() ? 0 : millis * random.nextDouble(3);
      double rate = load * share / allShares * pool * 1000 / millis;
      String path = "/" + letters(streams.size()) + "/";
      Stream stream = simulation.stream("", t -> rate * Math.min(1, (t + 0.01) / rampSeconds));
      stream.path = () -> path + simulation.random.nextInt(10_000);
      stream.queryMillis =
          random.nextBoolean()
              ? simulation.about(millis)
              : () -> millis * simulation.random.nextExponential();
      stream.outsideMillis = simulation.about(outside);
      streams.add(stream);
    }
    simulation.run(6);
    return streams;
  }

  private static String letters(int number) {
    return Integer.toString(number)
        .chars()
        .mapToObj(digit -> Character.toString(digit - '0' + 'a'))
        .reduce("", String::concat);
  }
}
