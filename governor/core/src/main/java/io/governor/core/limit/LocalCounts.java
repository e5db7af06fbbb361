package io.governor.core.limit;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.governor.core.time.Ticker;
import java.util.function.LongSupplier;

/**
 * Counts in this process. A key is known only by a 64-bit hash, so its length costs no memory. The
 * seed is secret, so that nobody can aim at another's key or at one spot of a table.
 */
final class LocalCounts implements Counts {
  /** The id of the empty key, and of no other. */
  static final long EVERYONE = 0;

  private final Hasher64 hasher;
  private final Balances balances;
  private final SlidingLogs logs;
  private final Running running;

  LocalCounts(Ticker ticker, long seed, LongSupplier tableBytes) {
    hasher = Hashing.komihash5_0(seed);
    balances = new Balances(ticker, tableBytes);
    logs = new SlidingLogs(ticker, tableBytes);
    running = new Running(tableBytes);
  }

  @Override
  public Verdict charge(String key, Allowance allowance, long cost, long maxWaitNanos) {
    return allowance.algorithm() == Algorithm.SLIDING_LOG
        ? logs.charge(idOf(key), allowance, cost, maxWaitNanos)
        : balances.charge(idOf(key), allowance, cost, maxWaitNanos);
  }

  @Override
  public Verdict hold(Allowance allowance, long slots) {
    return logs.hold(allowance, slots);
  }

  @Override
  public Verdict enter(String key, int permits) {
    return running.enter(idOf(key), permits);
  }

  long keys() {
    return Math.max(balances.keys() + logs.keys(), running.keys());
  }

  private long idOf(String key) {
    if (key.isEmpty()) {
      return EVERYONE;
    }
    long hash = hasher.hashCharsToLong(key);
    return hash == EVERYONE ? 1 : hash;
  }
}
