package io.governor.core.limit;

import io.governor.core.time.Ticker;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The sliding logs of one quota, under one lock.
 *
 * <p>To forget a log would break its promise. So when three quarters of the bytes allowed are used,
 * new keys are refused, and the last quarter is for the known keys' logs to grow in.
 */
final class SlidingLogs {
  private final Ticker ticker;
  private final LongSupplier mostBytes;
  private final SlidingLog everyone = new SlidingLog();

  /** In the order of their last charge, so the first is the first to owe nothing. */
  private final Map<Long, SlidingLog> logs = new LinkedHashMap<>();

  private long bytes;
  private @Nullable Allowance latest;

  SlidingLogs(Ticker ticker, LongSupplier mostBytes) {
    this.ticker = ticker;
    this.mostBytes = mostBytes;
  }

  synchronized Verdict charge(long id, Allowance allowance, long cost, long maxWaitNanos) {
    long now = ticker.nanos();
    long untilRoomNanos = dropIdle(allowance, now);
    if (id == LocalCounts.EVERYONE) {
      return charge(id, everyone, allowance, now, cost, maxWaitNanos);
    }
    SlidingLog known = logs.get(id);
    long most = mostBytes.getAsLong();
    if (bytes >= (known == null ? most / 4 * 3 : most)) {
      return Verdict.refuse(untilRoomNanos + maxWaitNanos, 0);
    }
    SlidingLog log = known == null ? new SlidingLog() : known;
    long bytesBefore = known == null ? 0 : log.bytes();
    Verdict verdict = charge(id, log, allowance, now, cost, maxWaitNanos);
    if (verdict.admitted()) {
      logs.remove(id);
    }
    logs.put(id, log);
    bytes += log.bytes() - bytesBefore;
    return verdict;
  }

  private Verdict charge(
      long id, SlidingLog log, Allowance allowance, long now, long cost, long maxWaitNanos) {
    log.expire(allowance, now);
    long waitNanos = log.waitNanos(allowance, now, cost);
    if (waitNanos == SlidingLog.NEVER) {
      return Verdict.refuse(allowance.periodNanos() + maxWaitNanos, log.remaining(allowance));
    }
    if (waitNanos > maxWaitNanos) {
      return Verdict.refuse(waitNanos, log.remaining(allowance));
    }
    SlidingLog.Entry entry = log.add(allowance, now + waitNanos, cost);
    return Verdict.admit(
        waitNanos,
        log.remaining(allowance),
        log.resetNanos(allowance, now),
        used -> takeBack(id, log, entry, cost - used));
  }

  synchronized Verdict hold(Allowance allowance, long slots) {
    long now = ticker.nanos();
    latest = allowance;
    everyone.expire(allowance, now);
    long waitNanos = everyone.waitNanos(allowance, now, slots);
    if (waitNanos > 0) {
      // Held slots may come back unused at any moment.
      long retryNanos =
          everyone.holdsSlots() ? Math.min(waitNanos, Counts.ASK_AGAIN_NANOS) : waitNanos;
      return Verdict.refuse(retryNanos, everyone.remaining(allowance));
    }
    everyone.hold(slots);
    return Verdict.admit(
        0,
        everyone.remaining(allowance),
        allowance.periodNanos(),
        used -> startWindow(allowance, slots, used));
  }

  synchronized long keys() {
    Allowance allowance = latest;
    if (allowance == null) {
      return 0;
    }
    long now = ticker.nanos();
    dropIdle(allowance, now);
    return logs.size() + (long) Long.signum(everyone.resetNanos(allowance, now));
  }

  private synchronized void startWindow(Allowance allowance, long held, long used) {
    everyone.hold(-held);
    everyone.add(allowance, ticker.nanos(), used);
  }

  private synchronized void takeBack(long id, SlidingLog log, SlidingLog.Entry entry, long amount) {
    long bytesBefore = log.bytes();
    log.takeBack(entry, amount);
    if (log.equals(logs.get(id))) {
      bytes += log.bytes() - bytesBefore;
    }
  }

  /** Drops the logs that owe nothing, and tells how long until the next one does. */
  private long dropIdle(Allowance allowance, long now) {
    latest = allowance;
    for (Iterator<SlidingLog> oldest = logs.values().iterator(); oldest.hasNext(); ) {
      SlidingLog log = oldest.next();
      long resetNanos = log.resetNanos(allowance, now);
      if (resetNanos > 0) {
        return resetNanos;
      }
      bytes -= log.bytes();
      oldest.remove();
    }
    return allowance.periodNanos();
  }
}
