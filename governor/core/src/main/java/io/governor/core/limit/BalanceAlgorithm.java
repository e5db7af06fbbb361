package io.governor.core.limit;

/** The arithmetic of an algorithm whose state is a {@link Balance}. Pure functions. */
interface BalanceAlgorithm {
  Allowance allowance();

  /** How long until this cost can go; 0 if it can now. */
  long waitNanos(Balance balance, long now, long cost);

  /** The balance once the cost has gone, after the wait that {@link #waitNanos} gave. */
  Balance charged(Balance balance, long now, long waitNanos, long cost);

  /** The balance with part of an earlier charge, which gave {@code charged}, taken back. */
  Balance refunded(Balance balance, Balance charged, long amount);

  long remaining(Balance balance, long now);

  /** How long until the key has its whole allowance again; 0 if it has now. */
  long resetNanos(Balance balance, long now);

  /** The tokens that the key owes, in thousandths; 0 only if it has its whole allowance. */
  long debt(Balance balance, long now);

  static BalanceAlgorithm of(Allowance allowance) {
    return allowance.algorithm().isBucket() ? new Bucket(allowance) : new FixedWindow(allowance);
  }
}
