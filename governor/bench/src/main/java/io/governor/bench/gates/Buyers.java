package io.governor.bench.gates;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import org.HdrHistogram.Histogram;

/**
 * Buyers who arrive at random, each for the first time. A purchase is timed from its planned start,
 * over all four of its requests, and counts only if it is done within a second.
 */
final class Buyers implements AutoCloseable {
  private static final long PATIENCE_NANOS = 1_000_000_000;

  record Outcome(long tried, long bought, double p50Millis, double p99Millis) {}

  private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(64);
  private final List<Future<Long>> counted = new ArrayList<>();

  /** Starts the arrivals. Those within the first span are not counted. */
  Buyers(int port, double perSecond, Duration uncounted, Duration length) {
    var random = new SplittableRandom(1);
    long start = System.nanoTime();
    for (long at = 0, n = 0; at < length.toNanos(); n++) {
      // The second half of 198.18.0.0/15; the scripts are in the first.
      var buyer = new Buyer(port, "buyer" + n, "198.19." + ((n >> 8) & 255) + "." + (n & 255));
      long planned = start + at;
      Future<Long> purchase =
          threads.schedule(
              () -> nanosToBuy(buyer, planned), planned - System.nanoTime(), NANOSECONDS);
      if (at >= uncounted.toNanos()) {
        counted.add(purchase);
      }
      at += (long) (random.nextExponential() * 1e9 / perSecond);
    }
  }

  /** Waits for the last buyer. */
  Outcome outcome() throws InterruptedException, ExecutionException {
    var times = new Histogram(3);
    for (Future<Long> purchase : counted) {
      long nanos = purchase.get();
      if (nanos <= PATIENCE_NANOS) {
        times.recordValue(nanos);
      }
    }
    return new Outcome(
        counted.size(),
        times.getTotalCount(),
        times.getValueAtPercentile(50) / 1e6,
        times.getValueAtPercentile(99) / 1e6);
  }

  private static long nanosToBuy(Buyer buyer, long planned) throws GeneralSecurityException {
    try {
      if (System.nanoTime() - planned <= PATIENCE_NANOS) {
        buyer.buy();
      }
      return System.nanoTime() - planned;
    } catch (IOException refusedOrLost) {
      return Long.MAX_VALUE;
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
