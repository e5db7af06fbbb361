package io.governor.core.limit;

import static java.util.Objects.requireNonNullElse;

import io.governor.core.time.Ticker;
import java.util.Arrays;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The buckets or fixed windows of one quota. A refusal writes nothing, and seldom takes a lock. */
final class Balances implements BalanceTable.Housekeeping {
  /** Enough that threads seldom meet, and that rebuilding one table is a short pause. */
  private static final int TABLES = 64;

  /** So many spins take a few microseconds. */
  private static final int STAND_BACK_SPINS = 128;

  private final Ticker ticker;
  private final LongSupplier mostBytes;
  private final BalanceTable[] tables = new BalanceTable[TABLES];
  private volatile @Nullable BalanceAlgorithm latest;

  Balances(Ticker ticker, LongSupplier mostBytes) {
    this.ticker = ticker;
    this.mostBytes = mostBytes;
    Arrays.setAll(tables, i -> new BalanceTable());
  }

  /** Tries without a lock, and if another thread got in between, once more with one. */
  Reservation charge(
      long id, Allowance allowance, long cost, long maxWaitNanos, boolean refundable) {
    BalanceAlgorithm meter = meterOf(allowance);
    BalanceTable table = tableOf(id);
    for (long visit = table.peek(); ; visit = table.lock()) {
      Balance before = table.get(id);
      // Read after the balance: an earlier reading could precede another thread's stamp, and would
      // then take that thread's charge for a reservation.
      long now = ticker.nanos();
      long waitNanos = meter.waitNanos(before, now, cost);
      if (waitNanos <= maxWaitNanos) {
        Balance after = meter.charged(before, now, waitNanos, cost);
        if (table.put(visit, id, after.stamp(), after.used(), this)) {
          return refundable
              ? new Admitted(this, id, meter, after.stamp(), after.used(), now, waitNanos, cost)
              : Reservation.SPENT;
        }
      } else if (table.leave(visit)) {
        return Reservation.refuse(waitNanos, meter.remaining(before, now));
      }
      standBack();
    }
  }

  long keys() {
    ToLongFunction<Balance> debts = debts();
    return Arrays.stream(tables).mapToLong(table -> table.debtors(debts)).sum();
  }

  @Override
  public long mostBytes() {
    return mostBytes.getAsLong() / TABLES;
  }

  @Override
  public ToLongFunction<Balance> debts() {
    BalanceAlgorithm meter = latest;
    long now = ticker.nanos();
    return balance -> meter == null ? 0 : meter.debt(balance, now);
  }

  /** Takes back part of the charge that gave that balance, or with null of the latest ones. */
  void refund(long id, BalanceAlgorithm meter, @Nullable Balance charged, long amount) {
    BalanceTable table = tableOf(id);
    long visit = table.lock();
    Balance before = table.get(id);
    if (before.equals(Balance.NONE)) {
      table.leave(visit);
    } else {
      Balance after = meter.refunded(before, requireNonNullElse(charged, before), amount);
      table.put(visit, id, after.stamp(), after.used(), this);
    }
  }

  @SuppressWarnings("ReferenceEquality") // An equal copy only costs an allocation.
  private BalanceAlgorithm meterOf(Allowance allowance) {
    BalanceAlgorithm meter = latest;
    if (meter == null || meter.allowance() != allowance) {
      meter = BalanceAlgorithm.of(allowance);
      latest = meter;
    }
    return meter;
  }

  /**
   * Pauses before a retry. Two threads that retried at once would keep taking the table's cache
   * line from each other.
   */
  private static void standBack() {
    for (int i = 0; i < STAND_BACK_SPINS; i++) {
      Thread.onSpinWait();
    }
  }

  private BalanceTable tableOf(long id) {
    return tables[(int) id & (TABLES - 1)];
  }

  /** Works out its figures only if they are asked for. */
  private record Admitted(
      Balances balances,
      long id,
      BalanceAlgorithm meter,
      long stamp,
      double owed,
      long now,
      long waitNanos,
      long cost)
      implements Reservation {
    @Override
    public boolean admitted() {
      return true;
    }

    @Override
    public long remaining() {
      return meter.remaining(charged(), now);
    }

    @Override
    public long resetNanos() {
      return meter.resetNanos(charged(), now);
    }

    @Override
    public void settle(long used) {
      balances.refund(id, meter, charged(), cost - used);
    }

    private Balance charged() {
      return new Balance(stamp, owed);
    }
  }
}
