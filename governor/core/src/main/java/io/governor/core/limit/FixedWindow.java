package io.governor.core.limit;

/** A balance is the start of a key's latest window, and what it has used in it. */
record FixedWindow(Allowance allowance) implements BalanceAlgorithm {
  @Override
  public long waitNanos(Balance balance, long now, long cost) {
    return fits(balance, cost) ? Math.max(0, balance.stamp() - now) : resetNanos(balance, now);
  }

  @Override
  public Balance charged(Balance balance, long now, long waitNanos, long cost) {
    boolean opens = resetNanos(balance, now + waitNanos) == 0;
    return new Balance(
        opens ? now + waitNanos : balance.stamp(), (opens ? 0 : balance.used()) + (double) cost);
  }

  @Override
  public Balance refunded(Balance balance, Balance charged, long amount) {
    return balance.stamp() == charged.stamp()
        ? new Balance(balance.stamp(), Math.max(0, balance.used() - (double) amount))
        : balance;
  }

  @Override
  public long remaining(Balance balance, long now) {
    if (resetNanos(balance, now) == 0) {
      return allowance.capacity();
    }
    return balance.stamp() > now ? 0 : Math.max(0, allowance.capacity() - (long) balance.used());
  }

  @Override
  public long resetNanos(Balance balance, long now) {
    return Math.max(0, balance.stamp() + allowance.periodNanos() - now);
  }

  @Override
  public long debt(Balance balance, long now) {
    return (allowance.capacity() - remaining(balance, now)) * 1000;
  }

  private boolean fits(Balance balance, long cost) {
    return balance.used() + (double) cost <= (double) allowance.capacity();
  }
}
