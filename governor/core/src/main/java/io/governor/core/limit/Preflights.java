package io.governor.core.limit;

import io.governor.core.client.Address;
import io.governor.core.conf.Rate;
import java.time.Duration;

/**
 * A limit's bucket by address for CORS preflights. They carry no key, so the limit's own count
 * would take them all for anonymous. The bucket is ample, since a page cannot read why a preflight
 * failed: it is the request that follows that should be refused. Each node counts for itself.
 */
record Preflights(Counts counts, Allowance allowance) {
  /** This holds some 30,000 addresses. */
  static final long TABLE_BYTES = 1 << 20;

  private static final long LEAST_PER_SECOND = 10;
  private static final long LEAST_BURST = 50;

  /** Twice the most that the limit gives to anyone. */
  static Preflights of(LimitRule rule, Counts counts) {
    long perSecond = LEAST_PER_SECOND;
    long burst = LEAST_BURST;
    for (Quota quota : rule.quotas()) {
      Allowance allowance = quota.allowance();
      if (allowance != null) {
        perSecond = Math.max(perSecond, (long) (2 * allowance.rate().perSecond()));
        burst = Math.max(burst, 2 * allowance.capacity());
      }
    }
    var rate = new Rate(perSecond, Duration.ofSeconds(1));
    return new Preflights(counts, new Allowance(Algorithm.TOKEN_BUCKET, rate, burst));
  }

  Reservation spend(Address address) {
    return counts.spend(address.key(), allowance, 1);
  }
}
