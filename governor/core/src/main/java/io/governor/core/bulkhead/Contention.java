package io.governor.core.bulkhead;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import org.jspecify.annotations.Nullable;

/**
 * Whatever one flow's requests queue for where Governor cannot see it: a pool of the application's
 * own, a row's lock, or a database that has more connections than it can use.
 *
 * <p>Requests may be slow for their own reasons, such as a slow outside service, and then a limit
 * would only do harm. So there is none until more and more of them run and yet no more finish, or
 * until the flow is shed and has slowed down under its own numbers.
 *
 * <p>The capacity is then found by trial: it is cut until throughput falls. Below that point
 * throughput is in proportion to the capacity, which tells how much is needed to have all of it
 * back. If that is as much as ran before, nothing was queueing, and the limit is lifted. The idea
 * is that of BBR's probe for the round-trip time (Cardwell and others, 2016).
 */
final class Contention extends Resource {
  /** Throughput is measured over this many requests, and at least this long. */
  private static final int SAMPLES = 24;

  private static final long EPOCH_NANOS = MILLISECONDS.toNanos(150);

  /** Measurements within this factor of each other count as the same. */
  private static final double SAME = 1.25;

  /** The capacity is this many times what is needed, and a load that gains as much has grown. */
  private static final double MARGIN = 1.5;

  /** Chance does not make a flow's typical time this many times longer. */
  private static final double SLOWED_DOWN = 3;

  /** A trial costs throughput, so the next waits for this many times as long as it took. */
  private static final int REST = 8;

  /**
   * What the flow did over some time.
   *
   * @param throughput requests a nanosecond
   * @param nanos the geometric mean of their times, which a few slow ones hardly move
   */
  private record Epoch(double load, double throughput, double nanos) {}

  private final Flow flow;

  private long changedAt;
  private long epochStart;
  private int samples;
  private double logNanosSum;
  private double loadSum;
  private int loadSamples;

  /** The flow as it is when nothing holds it up; null until that has been measured. */
  private @Nullable Epoch usual;

  /** The epoch before the load grew, or during a trial the one before the first cut. */
  private @Nullable Epoch earlier;

  private int growthsInVain;
  private boolean onTrial;
  private long trialStart;
  private long restUntil;

  Contention(Flow flow, long now) {
    super(ResourceKind.CONTENTION, "contention");
    this.flow = flow;
    changedAt = now;
    restUntil = now;
  }

  /** The flow has split off from the other's, whose speed it should have. */
  void startFrom(Contention other) {
    usual = other.usual == null ? null : new Epoch(0, 0, other.usual.nanos);
  }

  /** How long a request takes when nothing holds it up; zero until that is known. */
  double usualNanos() {
    return usual == null ? 0 : usual.nanos;
  }

  /** A request that was admitted at that time has done its work in so many nanoseconds. */
  void noteFinished(long admittedAt, long nanos, long now) {
    if (samples > 0) {
      samples++;
      logNanosSum += Math.log((double) Math.max(1, nanos));
    } else if (admittedAt - changedAt >= 0) {
      startEpoch(now); // Until now, those that finished had been admitted under another capacity.
    }
  }

  @Override
  void adjustCapacity(long now) {
    loadSum += load;
    loadSamples++;
    double elapsed = (double) (now - epochStart);
    if (isLimited() && (flow.isExact() || now - flow.heldAt > Overload.LONGEST_WAIT_NANOS)) {
      onTrial = false;
      limitTo(Double.POSITIVE_INFINITY, now);
    } else if (samples > SAMPLES && elapsed >= EPOCH_NANOS) {
      int counted = samples - 1;
      var epoch =
          new Epoch(loadSum / loadSamples, counted / elapsed, Math.exp(logNanosSum / counted));
      startEpoch(now);
      if (onTrial) {
        conclude(epoch, requireNonNull(earlier), now);
      } else if (!flow.isExact() && !isHeldBy(ResourceKind.PROCESSORS)) {
        watch(epoch, requireNonNullElse(usual, epoch), elapsed, now);
      }
    }
  }

  private void watch(Epoch epoch, Epoch normal, double elapsed, long now) {
    double slowdown = epoch.nanos / normal.nanos;
    // A flow that has become slow by itself serves fewer than usual. One that crowds does not.
    boolean crowds =
        slowdown > SLOWED_DOWN && (isLimited() || epoch.throughput >= normal.throughput);
    boolean queues = queuesUnseen(epoch);
    // One that has run out of threads may have been queueing since before it was measured.
    if (FairQueue.isShed(flow)
        && now - restUntil >= 0
        && (crowds || queues || isHeldBy(ResourceKind.THREADS))) {
      onTrial = true;
      trialStart = now;
      earlier = epoch;
      cut(epoch, normal, now);
    } else if (isLimited()) {
      // A flow that asks for no more than usual is not the one that crowds.
      boolean surges = flow.rates.askedPerSecond() > SAME * 1e9 * normal.throughput;
      if (slowdown < (surges ? SAME : SLOWED_DOWN) && load >= capacity / SAME) {
        limitTo(capacity * SAME, now);
      }
    } else if (queues) {
      limitTo(load, now);
    } else if (slowdown < SLOWED_DOWN) {
      double weight = Math.min(0.5, elapsed / Shares.USUAL_NANOS);
      usual =
          new Epoch(
              0,
              normal.throughput + (epoch.throughput - normal.throughput) * weight,
              normal.nanos * Math.pow(slowdown, weight));
    }
  }

  /**
   * Whether the load has grown twice, and each time only made the requests slower. Past what a
   * stock server would run, once is enough.
   */
  private boolean queuesUnseen(Epoch epoch) {
    Epoch before = earlier;
    if (before == null || epoch.load * SAME < before.load) {
      earlier = epoch;
      growthsInVain = 0;
    } else if (epoch.load >= MARGIN * before.load) {
      boolean inVain =
          epoch.throughput < SAME * before.throughput
              && 2 * epoch.throughput > before.throughput
              && epoch.nanos > SAME * before.nanos;
      growthsInVain = inVain && epoch.load > SAMPLES ? growthsInVain + 1 : 0;
      earlier = epoch;
    }
    return growthsInVain >= (epoch.load > ThreadLimit.STOCK ? 1 : 2);
  }

  private boolean isHeldBy(ResourceKind kind) {
    return flow.heldBy != null && flow.heldBy.resource.kind == kind && !flow.waiters.isEmpty();
  }

  private void conclude(Epoch epoch, Epoch before, long now) {
    Epoch normal = requireNonNullElse(usual, epoch);
    if (epoch.throughput * SAME > before.throughput && capacity > 1) {
      cut(epoch, normal, now);
      return;
    }
    double needed = epoch.load * Math.max(1, before.throughput / epoch.throughput);
    boolean inVain = needed * MARGIN > before.load;
    limitTo(
        inVain && epoch.nanos * SAME > before.nanos ? Double.POSITIVE_INFINITY : MARGIN * needed,
        now);
    usual = new Epoch(0, normal.throughput, epoch.nanos);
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
    samples = 0;
  }

  private void startEpoch(long now) {
    epochStart = now;
    samples = 1;
    logNanosSum = 0;
    loadSum = 0;
    loadSamples = 0;
  }

  boolean isLimited() {
    return Double.isFinite(capacity);
  }
}
