package io.governor.core.limit;

import io.governor.core.time.Ticker;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The buckets or fixed windows of one quota. A refusal writes nothing and takes no lock. */
final class Balances implements BalanceTable.Housekeeping {
  /** Enough that threads seldom meet, and that rebuilding one table is a short pause. */
  private static final int TABLES = 64;

  /** A few microseconds. */
  private static final int STAND_BACK_SPINS = 128;

  private final Ticker ticker;
  private final LongSupplier mostBytes;
  private final AtomicReference<Balance> everyone = new AtomicReference<>(Balance.NONE);
  private final BalanceTable[] tables = new BalanceTable[TABLES];
  private volatile @Nullable Meter latest;

  Balances(Ticker ticker, LongSupplier mostBytes) {
    this.ticker = ticker;
    this.mostBytes = mostBytes;
    Arrays.setAll(tables, i -> new BalanceTable());
  }

  Verdict charge(long id, Allowance allowance, long cost, long maxWaitNanos) {
    Meter meter = meterOf(allowance);
    while (true) {
      Balance before = get(id);
      // Read after the balance: an earlier reading could precede another thread's stamp, and would
      // then take that thread's charge for a reservation.
      long now = ticker.nanos();
      long waitNanos = meter.waitNanos(before, now, cost);
      if (waitNanos > maxWaitNanos) {
        return Verdict.refuse(waitNanos, meter.remaining(before, now));
      }
      Balance after = meter.charged(before, now, waitNanos, cost);
      if (replace(id, before, after)) {
        return new Admitted(id, meter, after, now, waitNanos, cost);
      }
      standBack();
    }
  }

  long keys() {
    ToLongFunction<Balance> debts = debts();
    return Long.signum(debts.applyAsLong(get(LocalCounts.EVERYONE)))
        + Arrays.stream(tables).mapToLong(table -> table.debtors(debts)).sum();
  }

  @Override
  public long mostBytes() {
    return mostBytes.getAsLong() / TABLES;
  }

  @Override
  public ToLongFunction<Balance> debts() {
    Meter meter = latest;
    long now = ticker.nanos();
    return balance -> meter == null ? 0 : meter.debt(balance, now);
  }

  @SuppressWarnings("ReferenceEquality") // An equal allowance only costs a new meter.
  private Meter meterOf(Allowance allowance) {
    Meter meter = latest;
    if (meter == null || meter.allowance() != allowance) {
      meter = Meter.of(allowance);
      latest = meter;
    }
    return meter;
  }

  @SuppressWarnings("NullAway") // The reference is never set to null.
  private Balance get(long id) {
    return id == LocalCounts.EVERYONE ? everyone.get() : tableOf(id).get(id);
  }

  private boolean replace(long id, Balance expected, Balance next) {
    return id == LocalCounts.EVERYONE
        ? everyone.compareAndSet(expected, next)
        : tableOf(id).replace(id, expected, next, this);
  }

  /** Two threads that retry at once keep taking the balance from each other's processor. */
  private static void standBack() {
    for (int i = 0; i < STAND_BACK_SPINS; i++) {
      Thread.onSpinWait();
    }
  }

  private BalanceTable tableOf(long id) {
    return tables[(int) id & (TABLES - 1)];
  }

  /** Works out its figures only if they are asked for. */
  private final class Admitted implements Verdict {
    private final long id;
    private final Meter meter;
    private final Balance charged;
    private final long now;
    private final long waitNanos;
    private final long cost;

    Admitted(long id, Meter meter, Balance charged, long now, long waitNanos, long cost) {
      this.id = id;
      this.meter = meter;
      this.charged = charged;
      this.now = now;
      this.waitNanos = waitNanos;
      this.cost = cost;
    }

    @Override
    public boolean admitted() {
      return true;
    }

    @Override
    public long waitNanos() {
      return waitNanos;
    }

    @Override
    public long remaining() {
      return meter.remaining(charged, now);
    }

    @Override
    public long resetNanos() {
      return meter.resetNanos(charged, now);
    }

    @Override
    public void settle(long used) {
      Balance before;
      do {
        before = get(id);
      } while (!before.equals(Balance.NONE)
          && !replace(id, before, meter.refunded(before, charged, cost - used)));
    }
  }
}
