package io.governor.core.limit;

/**
 * Both buckets. What a key has used drains at the rate. A token bucket lets a cost go once it fits
 * on top of that; a leaky bucket, once all before it has drained.
 */
final class Bucket implements BalanceAlgorithm {
  /** Keeps a whole number of tokens whole, whatever rounding has done to it. */
  private static final double ROUNDING = 1e-6;

  private final Allowance allowance;
  private final boolean leaky;
  private final double capacity;
  private final double nanosPerToken;
  private final double tokensPerNano;

  Bucket(Allowance allowance) {
    this.allowance = allowance;
    leaky = allowance.algorithm() == Algorithm.LEAKY_BUCKET;
    capacity = (double) allowance.capacity();
    nanosPerToken = allowance.nanosPerToken();
    tokensPerNano = 1 / nanosPerToken;
  }

  @Override
  public Allowance allowance() {
    return allowance;
  }

  @Override
  public long waitNanos(Balance balance, long now, long cost) {
    return nanosUntil(leaky ? 0 : capacity - (double) cost, balance, now);
  }

  @Override
  public Balance charged(Balance balance, long now, long waitNanos, long cost) {
    double used = usedAt(balance, now + waitNanos);
    // A wait is rounded up to a whole nanosecond, which can leave the amount slightly negative.
    // That is kept, or the errors would add up along a line of waiters.
    return new Balance(now + waitNanos, (used < 0 && waitNanos == 0 ? 0 : used) + (double) cost);
  }

  @Override
  public Balance refunded(Balance balance, Balance charged, long amount) {
    return new Balance(balance.stamp(), used(balance) - (double) amount);
  }

  @Override
  public long remaining(Balance balance, long now) {
    return (long) Math.max(0, capacity - Math.max(0, usedAt(balance, now)) + ROUNDING);
  }

  @Override
  public long resetNanos(Balance balance, long now) {
    return nanosUntil(0, balance, now);
  }

  @Override
  public long debt(Balance balance, long now) {
    return (long) Math.ceil(Math.max(0, usedAt(balance, now)) * 1000);
  }

  private long nanosUntil(double level, Balance balance, long now) {
    long drainNanos = Allowance.wholeNanos((used(balance) - level) * nanosPerToken);
    return Math.max(0, balance.stamp() + drainNanos - now);
  }

  private double usedAt(Balance balance, long time) {
    return used(balance) - (double) (time - balance.stamp()) * tokensPerNano;
  }

  /** A reload may have lowered the capacity, and nobody owes more than a whole bucket. */
  private double used(Balance balance) {
    return balance.used() > capacity + ROUNDING ? capacity : balance.used();
  }
}
