package io.governor.core.limit;

import static io.governor.core.limit.Limits.admitted;
import static io.governor.core.limit.Limits.charge;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.governor.core.http.Refusal;
import io.governor.core.http.Refusal.Reason;
import io.governor.queue.table.Pace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What every limit promises, wherever its counts are kept. */
public abstract class LimiterContract {
  private static final String TOKEN = "algorithm = token-bucket";
  private static final String WINDOW = "algorithm = fixed-window";
  private static final String LOG = "algorithm = sliding-log";
  private static final String LEAKY = "algorithm = leaky-bucket, burst = 4";

  /** The same object throughout one test, with nothing counted at first. */
  protected abstract Limiters limiters();

  protected abstract void advance(Duration duration);

  private Limiter limit(String settings) {
    return Limits.load(limiters(), settings);
  }

  @ParameterizedTest
  @EnumSource
  void seededTrafficFaresAsInTheReference(Algorithm algorithm) {
    var random = new Random(7);
    List<Reference.Step> steps =
        Stream.generate(
                () ->
                    new Reference.Step(
                        random.nextInt(3) == 0 ? random.nextInt(50) : 0,
                        random.nextBoolean() ? "" : "ana",
                        1 + random.nextInt(3),
                        random.nextInt(3) * 35))
            .limit(200)
            .toList();
    var reference = new Reference(algorithm, 7);
    reference.assertMatches(limit(reference.settings()), this::advance, steps);
  }

  @ParameterizedTest
  @ValueSource(strings = {TOKEN, LEAKY, WINDOW, LOG})
  void aRefusedClientIsAdmittedExactlyWhenItWasToldToRetry(String algorithm) {
    Limiter limiter = limit("rate = \"5/min\", " + algorithm);
    assertThat(admitted(limiter, "ana", 9)).isEqualTo(5);
    Refusal refusal = charge(limiter, "ana").refusal();
    assertThat(refusal.reason()).isEqualTo(Reason.OVER_RATE);
    assertThat(refusal.rule()).isEqualTo("api");

    advance(ofNanos(refusal.retryAfterNanos() / 1000 * 1000 - 1000));
    assertThat(admitted(limiter, "ana", 1)).isZero();
    advance(ofNanos(2000));
    assertThat(admitted(limiter, "ana", 1)).isOne();
  }

  @ParameterizedTest
  @ValueSource(strings = {TOKEN, LEAKY, WINDOW, LOG})
  void aRefundGivesBackTheCostOnceHoweverOftenItIsCalled(String algorithm) {
    Limiter limiter = limit("rate = \"5/min\", " + algorithm);
    charge(limiter, "ana", 2);
    Charge charge = charge(limiter, "ana", 2);
    assertThat(admitted(limiter, "ana", 3)).isOne();

    charge.close();
    charge.refund();
    charge.refund();
    assertThat(admitted(limiter, "ana", 9)).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {TOKEN, LEAKY, WINDOW, LOG})
  void aCostThatCanNeverFitIsToldApartAndChargesNothing(String algorithm) {
    Limiter limiter = limit("rate = \"5/min\", " + algorithm);
    assertThat(charge(limiter, "ana", Long.MAX_VALUE).refusal().reason())
        .isEqualTo(Reason.NEVER_FITS);
    assertThat(charge(limiter, "ana", 6).refusal().reason()).isEqualTo(Reason.NEVER_FITS);
    assertThat(charge(limiter, "ana", 0).refusal()).isNull();
    assertThat(charge(limiter, "ana", 5).refusal()).isNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {TOKEN, WINDOW, LOG})
  void bytesAreCountedToTheLastOne(String algorithm) {
    Limiter limiter = limit("rate = \"999999999999/day\", " + algorithm);
    assertThat(charge(limiter, "ana", 999_999_000_000L).remaining()).isEqualTo(999_999);
    assertThat(charge(limiter, "ana", 1_000_000).refusal()).isNotNull();
    assertThat(charge(limiter, "ana", 999_999).refusal()).isNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {TOKEN, "algorithm = leaky-bucket, burst = 199", WINDOW, LOG})
  void aCrowdOnOneKeyGetsEachPlaceExactlyOnce(String algorithm) throws Exception {
    Limiter limiter = limit("rate = \"200/min\", " + algorithm);
    ExecutorService crowd = Executors.newFixedThreadPool(16);
    List<Callable<Charge>> requests = Collections.nCopies(300, () -> charge(limiter, "ana", 2));
    var places = new ArrayList<Long>();
    for (Future<Charge> charge : crowd.invokeAll(requests)) {
      if (charge.get().refusal() == null) {
        places.add(charge.get().remaining() / 2);
      }
    }
    crowd.shutdown();
    assertThat(places)
        .containsExactlyInAnyOrderElementsOf(LongStream.range(0, 100).boxed().toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {TOKEN, LEAKY, WINDOW, LOG})
  void spendingDrawsOnTheSameCountAsCharging(String algorithm) {
    Limiter limiter = limit("rate = \"5/min\", " + algorithm);
    Quota quota = limiter.rule().quota();
    assertThat(limiter.spend("ana", quota, 6).reason()).isEqualTo(Reason.NEVER_FITS);
    assertThat(limiter.spend("ana", quota, 3)).isNull();
    assertThat(admitted(limiter, "ana", 9)).isEqualTo(2);
    assertThat(limiter.spend("ana", quota, 5).retryAfterSeconds()).isEqualTo(60);
  }

  @Test
  void anInterruptedThreadIsCountedLikeAnyOther() {
    Limiter limiter = limit("rate = \"5/min\"");
    assertThat(admitted(limiter, "ana", 3)).isEqualTo(3);
    Thread.currentThread().interrupt();
    long admitted = admitted(limiter, "ana", 9);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(admitted).isEqualTo(2);
  }

  @Test
  void keysAndLimitsAndGroupsAreCountedApart() {
    Map<String, Limiter> limits =
        limiters()
            .adopt(
                Limits.rules(
                    """
                    groups.paid { key = account, values = [ana] }
                    limits.one { rate = "1/h", shared = true, for.paid { rate = "3/h" } }
                    limits.two { rate = "1/h", shared = true }
                    """));
    Limiter one = limits.get("one");
    String stem = "k".repeat(7000);
    assertThat(admitted(one, stem + "a", 2)).isOne();
    assertThat(admitted(one, stem + "b", 2)).isOne();
    assertThat(admitted(limits.get("two"), stem + "a", 2)).isOne();
    assertThat(one.charge(stem + "a", one.rule().quotaOf("paid"), 3, 0).refusal()).isNull();
  }

  @Test
  void aLeakyBucketLetsOneGoAndItsBurstWaitEvenlySpaced() {
    Limiter limiter = limit("rate = \"12/s\", burst = 120, algorithm = leaky-bucket");
    for (int place = 0; place <= 120; place++) {
      Charge charge = charge(limiter, "ana");
      assertThat(charge.refusal()).as("place %d", place).isNull();
      assertThat(charge.delayNanos()).isCloseTo(place * 1_000_000_000L / 12, within(1000L));
    }
    Charge over = limiter.charge("ana", limiter.rule().quota(), 1, Long.MAX_VALUE);
    assertThat(over.refusal().retryAfterNanos()).isCloseTo(83_333_333, within(2000L));
  }

  @Test
  void refusalsCostNothingAndLoseNoPartOfARefill() {
    Limiter limiter = limit("rate = \"1/min\"");
    assertThat(admitted(limiter, "ana", 1)).isOne();
    for (int second = 1; second <= 60; second++) {
      advance(ofSeconds(1));
      assertThat(admitted(limiter, "ana", 1)).isEqualTo(second == 60 ? 1 : 0);
    }
  }

  @Test
  void aYearOfIdlenessFillsABucketAndNoMore() {
    Limiter limiter = limit("rate = \"1000000/s\", burst = 5");
    assertThat(admitted(limiter, "ana", 9)).isEqualTo(5);
    advance(ofDays(365));
    assertThat(admitted(limiter, "ana", 9)).isEqualTo(5);
  }

  @Test
  void aLargeSlidingLogMayBeLateByAThousandthOfItsWindowButIsNeverEarly() {
    Limiter limiter = limit("rate = \"5000/s\", " + LOG);
    advance(ofNanos(123_000));
    assertThat(charge(limiter, "ana", 5000).refusal()).isNull();
    advance(ofSeconds(1).minusNanos(1000));
    assertThat(admitted(limiter, "ana", 1)).isZero();
    advance(ofMillis(1));
    assertThat(charge(limiter, "ana", 5000).refusal()).isNull();
  }

  @Test
  void aPermitComesBackOnceAndARefusalForRateHoldsNone() {
    Limiter limiter = limit("rate = \"3/min\", concurrent = 2");
    Charge first = charge(limiter, "ana");
    Charge second = charge(limiter, "ana");
    Charge third = charge(limiter, "ana");
    assertThat(third.refusal().reason()).isEqualTo(Reason.TOO_MANY_AT_ONCE);
    third.refund();
    first.close();
    first.close();
    assertThat(admitted(limiter, "ana", 2)).isOne();

    second.close();
    assertThat(charge(limiter, "ana").refusal().reason()).isEqualTo(Reason.OVER_RATE);
    advance(ofSeconds(60));
    assertThat(admitted(limiter, "ana", 3)).isOne();
  }

  @Test
  void theHeadersCarryTheParametersOfBothDrafts() {
    Limiter limiter = limit("rate = \"2/min\", concurrent = 10");
    Charge charge = charge(limiter, "ana");
    assertThat(charge.policyItems())
        .isEqualTo("\"api\";q=2;w=60, \"api.concurrent\";q=10;qu=\"concurrent-requests\"");
    assertThat(charge.rateLimitItems())
        .isEqualTo("\"api\";a=1;w=30;r=1;t=30, \"api.concurrent\";a=9;r=9");
    charge(limiter, "ana");
    advance(ofMillis(28_800));
    assertThat(charge(limiter, "ana").rateLimitItems()).isEqualTo("\"api\";a=0;w=2;r=0;t=2");
  }

  @ParameterizedTest
  @ValueSource(strings = {TOKEN, LEAKY, WINDOW, LOG})
  void aReloadKeepsWhatIsSpentAndWhatIsRunning(String algorithm) {
    String settings = "rate = \"5/min\", concurrent = 6, " + algorithm;
    assertThat(admitted(limit(settings), "mira", 9)).isEqualTo(5);
    assertThat(charge(limit(settings), "mira").refusal().reason()).isEqualTo(Reason.OVER_RATE);
    assertThat(admitted(limit("concurrent = 7"), "mira", 9)).isEqualTo(2);
  }

  @Test
  void aLoweredBurstAppliesToAKnownKey() {
    charge(limit("rate = \"1/s\", burst = 100"), "mira", 20);
    Limiter lowered = limit("rate = \"1/s\", burst = 10");
    assertThat(admitted(lowered, "mira", 20)).isZero();
    advance(ofSeconds(3));
    assertThat(admitted(lowered, "mira", 20)).isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {TOKEN, WINDOW, LOG})
  void aRaisedRateRelievesAKeyThatOwedADay(String algorithm) {
    assertThat(admitted(limit("rate = \"2/day\", " + algorithm), "mira", 3)).isEqualTo(2);
    Limiter raised = limit("rate = \"2/s\", " + algorithm);
    advance(ofSeconds(1));
    assertThat(admitted(raised, "mira", 3)).isEqualTo(2);
  }

  @Test
  void aPacedSlotIsHeldUntilOneWindowAfterItsHandlerReturns() {
    Pace pace = limit("rate = \"10/s\", " + LOG).pace();
    Pace.Slots first = pace.take(8);
    Pace.Slots second = pace.take(8);
    assertThat(List.of(first.count(), second.count())).containsExactly(8, 2);
    advance(ofSeconds(30));
    assertThat(pace.take(8).count()).isZero();

    first.finish(5);
    first.finish(0);
    second.finish(2);
    pace.take(8).finish(3);
    advance(ofMillis(999));
    assertThat(pace.take(8).retryAfterNanos()).isEqualTo(1_000_000);
    advance(ofMillis(1));
    assertThat(pace.take(20).count()).isEqualTo(10);
  }

  @ParameterizedTest
  @ValueSource(strings = {TOKEN, WINDOW, LOG})
  void aPaceSharesItsCountWithRequestsAndFollowsAReload(String algorithm) {
    Pace pace = limit("rate = \"100/min\", " + algorithm).pace();
    Limiter limiter = limit("rate = \"10/min\", " + algorithm);
    charge(limiter, "", 3);
    Pace.Slots slots = pace.take(20);
    assertThat(slots.count()).isEqualTo(7);
    assertThat(admitted(limiter, "", 1)).isZero();
    slots.finish(5);
    assertThat(admitted(limiter, "", 9)).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {TOKEN, WINDOW, LOG})
  void countCanBeLookedAtGivenBackAndReset(String algorithm) {
    Limiter limit = limit("rate = \"5/h\", " + algorithm);
    Quota quota = limit.rule().quota();
    assertThat(Limits.admitted(limit, "ana", 3)).isEqualTo(3);
    advance(Duration.ofSeconds(1));
    Charge running = Limits.charge(limit, "ana");
    assertThat(Limits.admitted(limit, "ana", 2)).isEqualTo(1);
    assertThat(limit.remaining("ana", quota)).isZero();

    limit.giveBack("ana", quota, 3);
    assertThat(limit.remaining("ana", quota)).isEqualTo(3);
    limit.giveBack("ana", quota, Long.MAX_VALUE);
    limit.giveBack("bo", quota, 1);
    running.refund();
    assertThat(Limits.admitted(limit, "ana", 9)).isEqualTo(5);
    assertThat(Limits.admitted(limit, "bo", 9)).isEqualTo(5);
  }
}
