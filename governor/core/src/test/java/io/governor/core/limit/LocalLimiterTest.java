package io.governor.core.limit;

import static io.governor.core.limit.Limits.admitted;
import static io.governor.core.limit.Limits.charge;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.governor.core.time.ManualTime;
import java.time.Duration;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocalLimiterTest extends LimiterContract {
  /** A heap whose share for tables holds about a thousand buckets. */
  private static final long SMALL_HEAP = 8 * 30_720;

  private final ManualTime time = new ManualTime();
  private final Limiters limiters = new Limiters(time, new Random(1), Limits.HEAP, null);

  @Override
  protected Limiters limiters() {
    return limiters;
  }

  @Override
  protected void advance(Duration duration) {
    time.advance(duration);
  }

  private Limiter small(String settings) {
    return Limits.load(new Limiters(time, new Random(1), SMALL_HEAP, null), settings);
  }

  private static long newcomers(Limiter limiter, int count) {
    return IntStream.range(0, count).mapToLong(i -> admitted(limiter, "key" + i, 1)).sum();
  }

  @ParameterizedTest
  @ValueSource(ints = {160, 1500, 5000, 30_001})
  void aRateThatDoesNotDivideASecondIsKeptToTheRequest(int rate) {
    Limiter limiter = Limits.load(limiters, "burst = 10, rate = \"" + rate + "/s\"");
    charge(limiter, "ana", 10);
    long admitted = 0;
    for (int i = 0; i < 1_000_000; i++) {
      time.advanceNanos(10_000);
      admitted += charge(limiter, "ana").refusal() == null ? 1 : 0;
    }
    assertThat(admitted).isCloseTo(10L * rate, within(1L));
  }

  @Test
  void aBurstThatTakesAgesToRefillDoesNotOverflow() {
    Limiter limiter = Limits.load(limiters, "rate = \"1/366d\", burst = 1000000000000");
    assertThat(charge(limiter, "ana", 999_999_999_998L).refusal()).isNull();
    assertThat(admitted(limiter, "ana", 5)).isEqualTo(2);
    Quota quota = limiter.rule().quota();
    assertThat(limiter.charge("ana", quota, 1_000_000, Long.MAX_VALUE).refusal()).isNotNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"token-bucket", "fixed-window"})
  void aFloodOfKeysNeitherOutgrowsTheTableNorFreesAKeyThatIsOverItsLimit(String algorithm) {
    Limiter limiter = small("rate = \"5/h\", algorithm = " + algorithm);
    assertThat(admitted(limiter, "mira", 6)).isEqualTo(5);
    time.advance(Duration.ofSeconds(1));

    assertThat(newcomers(limiter, 100_000)).isEqualTo(100_000);
    assertThat(limiter.keys()).isBetween(900L, 1024L);
    assertThat(admitted(limiter, "mira", 1)).isZero();
    assertThat(admitted(limiter, "tobin", 6)).isEqualTo(5);
  }

  @Test
  void aFullSlidingLogRefusesNewcomersUntilALogHasEmptied() {
    Limiter limiter = small("rate = \"2/h\", algorithm = sliding-log");
    assertThat(admitted(limiter, "mira", 1)).isOne();
    assertThat(newcomers(limiter, 1000)).isBetween(100L, 200L);
    assertThat(admitted(limiter, "mira", 5)).isOne();

    time.advanceNanos(charge(limiter, "tobin").refusal().retryAfterNanos());
    assertThat(admitted(limiter, "tobin", 5)).isEqualTo(2);
    assertThat(limiter.keys()).isOne();
  }

  @Test
  void logsThatOutgrowTheirBytesAreHeldBackOnlyUntilOthersHaveEmptied() {
    Limiter limiter = small("rate = \"1000/h\", algorithm = sliding-log");
    assertThat(newcomers(limiter, 100)).isEqualTo(100);
    long admitted = 0;
    for (int round = 0; round < 100; round++) {
      time.advanceNanos(1);
      admitted += newcomers(limiter, 100);
    }
    assertThat(admitted * 16).as("the bytes of their entries").isBetween(8000L, 30_720L);

    time.advance(Duration.ofHours(1));
    for (int request = 0; request < 500; request++) {
      time.advanceNanos(1);
      assertThat(admitted(limiter, "key0", 1)).isOne();
    }
  }

  @Test
  void manyKeysAreCountedByASample() {
    Limiter limiter = Limits.load(limiters, "rate = \"1/h\"");
    newcomers(limiter, 100_000);
    assertThat(limiter.keys()).isCloseTo(100_000, within(3000L));
    time.advance(Duration.ofHours(2));
    assertThat(limiter.keys()).isZero();
  }

  @Test
  void permitsThatAreNeverClosedCannotFillTheHeap() {
    Limiter limiter = small("concurrent = 2");
    assertThat(newcomers(limiter, 10_000)).isBetween(100L, 400L);
    assertThat(admitted(limiter, "key0", 5)).isOne();
  }

  @Test
  void cleaningUpDropsOnlyTheBucketsThatAreFull() {
    Limiter limiter = Limits.load(limiters, "rate = \"10/10s\"");
    charge(limiter, "full", 1);
    charge(limiter, "half", 6);
    time.advance(Duration.ofSeconds(1));
    charge(limiter, "empty", 10);

    newcomers(limiter, 5000);
    assertThat(limiter.keys()).isEqualTo(5002);
    assertThat(admitted(limiter, "full", 20)).isEqualTo(10);
    assertThat(admitted(limiter, "half", 20)).isEqualTo(5);
    assertThat(admitted(limiter, "empty", 20)).isZero();
  }

  @Test
  void aLimitThatIsRemovedAndPutBackStartsAfresh() {
    assertThat(admitted(Limits.load(limiters, "rate = \"1/h\""), "mira", 2)).isOne();
    limiters.adopt(Limits.rules(""));
    assertThat(admitted(Limits.load(limiters, "rate = \"1/h\""), "mira", 2)).isOne();
  }
}
