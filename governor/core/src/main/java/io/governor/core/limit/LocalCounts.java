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
  /** The id of the empty key, and of no other. No key has the id 0. */
  static final long EVERYONE = 1;

  private final Hasher64 hasher;
  private final Balances balances;
  private final SlidingLogs logs;
  private final RunningCounts running;

  LocalCounts(Ticker ticker, long seed, LongSupplier tableBytes) {
    hasher = Hashing.komihash5_0(seed);
    balances = new Balances(ticker, tableBytes);
    logs = new SlidingLogs(ticker, tableBytes);
    running = new RunningCounts(tableBytes);
  }

  @Override
  public Reservation charge(String key, Allowance allowance, long cost, long maxWaitNanos) {
    return charge(idOf(key), allowance, cost, maxWaitNanos, /* refundable= */ true);
  }

  private Reservation charge(
      long id, Allowance allowance, long cost, long maxWaitNanos, boolean refundable) {
    return allowance.algorithm() == Algorithm.SLIDING_LOG
        ? logs.charge(id, allowance, cost, maxWaitNanos, refundable)
        : balances.charge(id, allowance, cost, maxWaitNanos, refundable);
  }

  @Override
  public Reservation spend(String key, Allowance allowance, long cost) {
    return charge(idOf(key), allowance, cost, 0, /* refundable= */ false);
  }

  @Override
  public void giveBack(String key, Allowance allowance, long amount) {
    if (allowance.algorithm() == Algorithm.SLIDING_LOG) {
      logs.giveBack(idOf(key), amount);
    } else {
      balances.refund(idOf(key), BalanceAlgorithm.of(allowance), null, amount);
    }
  }

  @Override
  public Reservation hold(Allowance allowance, long slots) {
    return logs.hold(allowance, slots);
  }

  @Override
  public Reservation enter(String key, int permits) {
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
    return hash == 0 || hash == EVERYONE ? 2 : hash;
  }
}
