package io.governor.core.bulkhead;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.Arrays;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Whatever the requests of one template, or of one hot path, queue for where Governor cannot see
 * it: a pool of the application's own, a row's lock, or a database that has more connections than
 * it can use.
 *
 * <p>Requests may be slow for their own reasons, such as a slow outside service, and then a limit
 * would only do harm. Those that queue differ in that even the quick ones take the longer, the more
 * were running when they started. So there is no limit until that is seen, or until the flow is
 * shed and has slowed down.
 *
 * <p>The capacity is then found by trial: it is cut until throughput falls. Below that point
 * throughput is in proportion to the capacity, which tells how much is needed to have all of it
 * back. If a cut makes requests no quicker, nothing was queueing, and the limit is lifted. The idea
 * is that of BBR's probe for the round-trip time (Cardwell and others, 2016).
 */
final class Contention extends Resource {
  /** An epoch has at least this many requests, and lasts at least this long. */
  private static final int SAMPLES = 24;

  private static final long EPOCH_NANOS = MILLISECONDS.toNanos(150);

  /** Measurements within this factor of each other count as the same. */
  private static final double SAME = 1.25;

  /** The capacity is this many times what is needed, and a load that gains as much has grown. */
  private static final double MARGIN = 1.5;

  /** Chance does not make a flow's quick requests this many times slower. */
  private static final double SLOWED_DOWN = 2.5;

  /** A trial costs throughput, so the next waits for this many times as long as it took. */
  private static final int REST = 8;

  /**
   * The requests that finished over some time.
   *
   * @param load how many were running when one of them started, on average
   * @param throughput requests a nanosecond
   * @param nanos the lower quartile of their times, which slow ones do not move
   */
  private record Epoch(double load, double throughput, double nanos) {}

  private final long[] latestNanos = new long[SAMPLES];

  private long tickedAt;
  private long changedAt;
  private long epochStart;
  private int samples = -1;
  private double loadSum;

  /**
   * The requests as they are when nothing holds them up, with the load at which a trial has shown
   * that. Null until they have been measured.
   */
  private @Nullable Epoch usual;

  /** The epoch before the load grew, or during a trial the one before the first cut. */
  private @Nullable Epoch earlier;

  private int growthsInVain;
  private boolean onTrial;
  private long trialStart;
  private long restUntil;

  Contention(long now) {
    super(ResourceKind.CONTENTION, "contention");

    tickedAt = now;
    changedAt = now;
    restUntil = now;
  }

  /** The flow has split off from the other's, whose speed it should have. */
  void startFrom(Contention other) {
    usual = other.usual == null ? null : new Epoch(0, 0, other.usual.nanos);
  }

  /** How long a quick request takes when nothing holds it up; zero until that is known. */
  double usualNanos() {
    return usual == null ? 0 : usual.nanos;
  }

  boolean isLimited() {
    return Double.isFinite(capacity);
  }

  /** A request that started at that time, as one of so many, has done its work in this time. */
  void noteFinished(long startedAt, int running, long nanos, long now) {
    if (startedAt - changedAt < 0 && samples < 0) {
      return; // It was admitted under another capacity.
    }
    if (samples < 0) {
      startEpoch(now);
    } else {
      latestNanos[samples++ % SAMPLES] = Math.max(1, nanos);
      loadSum += Math.min(running, capacity);
    }
  }

  /** Each of the flows that share it calls this. */
  void tickOnce(int open, int places, long elapsedNanos, long now) {
    if (tickedAt != now) {
      tickedAt = now;
      tick(open, places, elapsedNanos, now);
    }
  }

  @Override
  void adjustCapacity(long now) {
    double elapsed = (double) (now - epochStart);
    if (isLimited()
        && (any(Flow::isExact) || !any(flow -> now - flow.heldAt <= Overload.LONGEST_WAIT_NANOS))) {
      onTrial = false;
      limitTo(Double.POSITIVE_INFINITY, now);
    } else if (hasEnough(elapsed)) {
      int kept = Math.min(samples, SAMPLES);
      Arrays.sort(latestNanos, 0, kept);
      var epoch = new Epoch(loadSum / samples, samples / elapsed, (double) latestNanos[kept / 4]);
      startEpoch(now);
      if (onTrial) {
        conclude(epoch, requireNonNull(earlier), now);
      } else if (!any(Flow::isExact) && !isHeldBy(ResourceKind.PROCESSORS)) {
        watch(epoch, elapsed, now);
      }
    }
  }

  /** Long requests finish too seldom under a trial's cut to wait for all the samples. */
  private boolean hasEnough(double elapsed) {
    return samples >= SAMPLES
        ? elapsed >= EPOCH_NANOS
        : onTrial && samples >= SAMPLES / 3 && elapsed > Overload.LONGEST_WAIT_NANOS;
  }

  private void watch(Epoch epoch, double elapsed, long now) {
    boolean queues = queuesUnseen(epoch);
    Epoch normal = requireNonNullElse(usual, new Epoch(0, epoch.throughput, epoch.nanos));
    double slowdown = epoch.nanos / normal.nanos;
    // A flow that has become slow by itself serves fewer than usual. One that crowds does not.
    boolean crowds =
        slowdown > SLOWED_DOWN && (isLimited() || epoch.throughput >= normal.throughput);
    // One that has run out of threads may have been queueing since before it was measured.
    boolean untested = isHeldBy(ResourceKind.THREADS) && epoch.load > MARGIN * normal.load;
    // A database that takes all the processors can hide the overload, so a leap counts as one, if
    // the trial will be over before anybody has waited long.
    boolean leapt =
        epoch.load > SAMPLES
            && epoch.throughput > 2 * normal.throughput
            && 2 * epoch.nanos < Overload.LONG_WAIT_NANOS;
    // The first to finish after the load has leapt say nothing about it. A trial of long requests
    // costs too much to be made on suspicion.
    boolean suspect =
        (any(FairQueue::isShed) || (leapt && crowds))
            && 2 * epoch.load > load
            && !any(flow -> flow.working.expectedNanos(now) > 2 * Overload.LONG_WAIT_NANOS)
            && (crowds || untested);
    if ((queues || suspect) && now - restUntil >= 0) {
      onTrial = true;
      trialStart = now;
      earlier = epoch;
      cut(epoch, normal, now);
    } else if (isLimited()) {
      // A flow that asks for no more than usual is not the one that crowds.
      boolean surges =
          uses.stream().mapToDouble(use -> use.flow.rates.askedPerSecond()).sum()
              > SAME * 1e9 * normal.throughput;
      if (slowdown < (surges ? SAME : SLOWED_DOWN) && load >= capacity / SAME) {
        limitTo(capacity * SAME, now);
      }
    } else if (slowdown < SLOWED_DOWN) {
      double weight = Math.min(0.5, elapsed / Shares.USUAL_NANOS);
      usual =
          new Epoch(
              normal.load,
              normal.throughput + (epoch.throughput - normal.throughput) * weight,
              normal.nanos * Math.pow(slowdown, weight));
    }
  }

  /**
   * Whether the load has grown twice, and each time only made the requests slower. In a queue even
   * the quick ones take about as long as those ahead of them need. Behind a slow outside service
   * they overtake.
   */
  private boolean queuesUnseen(Epoch epoch) {
    Epoch before = earlier;
    if (before == null || epoch.load * SAME < before.load) {
      earlier = epoch;
      growthsInVain = 0;
    } else if (epoch.load >= MARGIN * before.load) {
      boolean inVain =
          epoch.nanos > SAME * before.nanos
              && epoch.throughput < SAME * before.throughput
              && 2 * epoch.throughput > before.throughput
              && 2 * epoch.nanos > epoch.load / epoch.throughput;
      growthsInVain = inVain && epoch.load > SAMPLES ? growthsInVain + 1 : 0;

      earlier = epoch;
    }
    return growthsInVain >= 2;
  }

  private boolean isHeldBy(ResourceKind kind) {
    return any(
        flow ->
            flow.heldBy != null && flow.heldBy.resource.kind == kind && !flow.waiters.isEmpty());
  }

  private boolean any(Predicate<Flow> test) {
    return uses.stream().anyMatch(use -> test.test(use.flow));
  }

  private void conclude(Epoch epoch, Epoch before, long now) {
    Epoch normal = requireNonNullElse(usual, epoch);
    boolean quicker = epoch.nanos * SAME < before.nanos;
    if (quicker && epoch.throughput * SAME > before.throughput && capacity > 1) {
      // The next cut is held to the best throughput so far, since what slowed it may have passed.
      earlier = new Epoch(before.load, Math.max(before.throughput, epoch.throughput), before.nanos);
      cut(epoch, normal, now);
      return;
    }
    double needed = epoch.load * Math.max(1, before.throughput / epoch.throughput);
    limitTo(quicker ? MARGIN * needed : Double.POSITIVE_INFINITY, now);
    usual = new Epoch(quicker ? 0 : before.load, normal.throughput, epoch.nanos);
    onTrial = false;
    earlier = null;
    restUntil = now + REST * (now - trialStart);
  }

  /**
   * They may also have become slower for good, so a cut goes half of the way to the usual speed.
   */
  private void cut(Epoch epoch, Epoch normal, long now) {
    limitTo(Math.floor(epoch.load / Math.max(2, Math.sqrt(epoch.nanos / normal.nanos))), now);
  }

  private void limitTo(double requests, long now) {
    capacity = Math.max(1, Math.ceil(requests));
    changedAt = now;
    samples = -1;
  }

  private void startEpoch(long now) {
    epochStart = now;
    samples = 0;
    loadSum = 0;
  }
}
