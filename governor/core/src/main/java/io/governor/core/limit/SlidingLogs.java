package io.governor.core.limit;

import io.governor.core.time.Ticker;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The sliding logs of one quota, each under its own lock.
 *
 * <p>A key whose log was forgotten could exceed its limit. So when three quarters of the bytes
 * allowed are used, new keys are refused, and the last quarter is for the known keys' logs to grow
 * in. Each new key moves a sweep over a few logs, which drops those that are empty.
 */
final class SlidingLogs {
  /** This is more than one, so that the sweep passes logs faster than new keys add them. */
  private static final int SWEPT_FOR_A_KEY = 4;

  private static final int SWEPT_WHEN_FULL = 32;
  private static final int SWEPT_FOR_A_COUNT = 10_000;

  private final Ticker ticker;
  private final LongSupplier mostBytes;
  private final SlidingLog everyone = new SlidingLog(LocalCounts.EVERYONE);
  private final Map<Long, SlidingLog> logs = new ConcurrentHashMap<>();
  private final AtomicLong bytes = new AtomicLong();

  /** Every log of the map, in the order that the sweep comes to them. Guarded by this object. */
  private final Queue<SlidingLog> unswept = new ArrayDeque<>();

  private volatile @Nullable Allowance latest;

  SlidingLogs(Ticker ticker, LongSupplier mostBytes) {
    this.ticker = ticker;
    this.mostBytes = mostBytes;
  }

  Reservation charge(
      long id, Allowance allowance, long cost, long maxWaitNanos, boolean refundable) {
    note(allowance);
    if (id == LocalCounts.EVERYONE) {
      synchronized (everyone) {
        return charge(everyone, allowance, cost, maxWaitNanos, refundable);
      }
    }
    if (isOutOfBytes()) {
      sweep(allowance, SWEPT_WHEN_FULL);
    }
    while (true) {
      SlidingLog log = logs.get(id);
      if (log == null) {
        log = open(id, allowance);
      }
      if (log == null) {
        return Reservation.refuse(allowance.periodNanos() + maxWaitNanos, 0);
      }
      synchronized (log) {
        // The sweep may have dropped it since we found it. A charge to it would then be lost.
        if (!log.isDropped()) {
          return chargeWithinBytes(log, allowance, cost, maxWaitNanos, refundable);
        }
      }
    }
  }

  void giveBack(long id, long amount) {
    SlidingLog log = id == LocalCounts.EVERYONE ? everyone : logs.get(id);
    if (log != null) {
      synchronized (log) {
        log.takeBackLatest(amount);
      }
    }
  }

  Reservation hold(Allowance allowance, long slots) {
    note(allowance);
    synchronized (everyone) {
      long now = ticker.nanos();
      everyone.expire(allowance, now);
      long waitNanos = everyone.waitNanos(allowance, now, slots);
      if (waitNanos > 0) {
        // Held slots may come back unused at any moment.
        long retryNanos =
            everyone.holdsSlots() ? Math.min(waitNanos, Counts.ASK_AGAIN_NANOS) : waitNanos;
        return Reservation.refuse(retryNanos, everyone.remaining(allowance));
      }
      everyone.hold(slots);
      return Reservation.admit(
          0,
          everyone.remaining(allowance),
          allowance.periodNanos(),
          used -> startWindow(allowance, slots, used));
    }
  }

  /** Of very many logs, some may have emptied since the sweep last passed them. */
  long keys() {
    Allowance allowance = latest;
    if (allowance == null) {
      return 0;
    }
    sweep(allowance, SWEPT_FOR_A_COUNT);
    synchronized (everyone) {
      return logs.size() + (long) Long.signum(everyone.resetNanos(allowance, ticker.nanos()));
    }
  }

  private Reservation chargeWithinBytes(
      SlidingLog log, Allowance allowance, long cost, long maxWaitNanos, boolean refundable) {
    if (log.isFull() && isOutOfBytes()) {
      long now = ticker.nanos();
      log.expire(allowance, now);
      if (log.isFull()) {
        return Reservation.refuse(log.resetNanos(allowance, now) + maxWaitNanos, 0);
      }
    }
    long before = log.bytes();
    Reservation reservation = charge(log, allowance, cost, maxWaitNanos, refundable);
    if (log.bytes() != before) {
      bytes.addAndGet(log.bytes() - before);
    }
    return reservation;
  }

  private Reservation charge(
      SlidingLog log, Allowance allowance, long cost, long maxWaitNanos, boolean refundable) {
    long now = ticker.nanos();
    log.expire(allowance, now);
    long waitNanos = log.waitNanos(allowance, now, cost);
    if (waitNanos == SlidingLog.NEVER) {
      return Reservation.refuse(allowance.periodNanos() + maxWaitNanos, log.remaining(allowance));
    }
    if (waitNanos > maxWaitNanos) {
      return Reservation.refuse(waitNanos, log.remaining(allowance));
    }
    long recorded = log.add(allowance, now + waitNanos, cost);
    if (!refundable) {
      return Reservation.SPENT;
    }
    return new Admitted(
        waitNanos, log.remaining(allowance), log.resetNanos(allowance, now), log, recorded, cost);
  }

  private void startWindow(Allowance allowance, long held, long used) {
    synchronized (everyone) {
      everyone.hold(-held);
      everyone.add(allowance, ticker.nanos(), used);
    }
  }

  /** The log of a new key, or null if there is no room for it. */
  private synchronized @Nullable SlidingLog open(long id, Allowance allowance) {
    sweep(allowance, hasRoom() ? SWEPT_FOR_A_KEY : SWEPT_WHEN_FULL);
    SlidingLog log = logs.get(id);
    if (log == null && hasRoom()) {
      log = new SlidingLog(id);
      bytes.addAndGet(log.bytes());
      logs.put(id, log);
      unswept.add(log);
    }
    return log;
  }

  private boolean isOutOfBytes() {
    return bytes.get() >= mostBytes.getAsLong();
  }

  private boolean hasRoom() {
    return bytes.get() < mostBytes.getAsLong() / 4 * 3;
  }

  private synchronized void sweep(Allowance allowance, int most) {
    long now = ticker.nanos();
    for (int left = Math.min(most, unswept.size()); left > 0; left--) {
      SlidingLog log = unswept.remove();
      synchronized (log) {
        if (log.resetNanos(allowance, now) > 0) {
          unswept.add(log);
        } else {
          log.drop();
          logs.remove(log.id());
          bytes.addAndGet(-log.bytes());
        }
      }
    }
  }

  @SuppressWarnings("ReferenceEquality") // Spares a write that all threads would contend for.
  private void note(Allowance allowance) {
    if (latest != allowance) {
      latest = allowance;
    }
  }

  private record Admitted(
      long waitNanos, long remaining, long resetNanos, SlidingLog log, long recorded, long cost)
      implements Reservation {
    @Override
    public boolean admitted() {
      return true;
    }

    @Override
    public void settle(long used) {
      synchronized (log) {
        log.takeBack(recorded, cost - used);
      }
    }
  }
}
