package io.governor.redis;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.governor.core.limit.Allowance;
import io.governor.core.limit.Reservation;
import org.jspecify.annotations.Nullable;

/**
 * The keys that Redis has just refused, so that a flood from one client costs no round trips. When
 * it is full, it keeps the keys that come most often.
 */
final class KnownRefusals {
  private static final int MOST_KEYS = 20_000;

  /** Another node's refund can make room early, so Redis is asked again after this long. */
  private static final long TRUSTED_NANOS = 1_000_000_000;

  private record Known(Allowance allowance, long cost, long time, long waitNanos, long remaining) {}

  private final Cache<String, Known> refusals =
      Caffeine.newBuilder().maximumSize(MOST_KEYS).executor(Runnable::run).build();

  /** The refusal that Redis would give, or null if it must be asked. */
  @Nullable Reservation find(
      String key, Allowance allowance, long cost, long maxWaitNanos, long now) {
    Known known = refusals.getIfPresent(key);
    if (known == null || known.cost() != cost || !known.allowance().equals(allowance)) {
      return null;
    }
    long age = now - known.time();
    long waitNanos = known.waitNanos() - age;
    return age < TRUSTED_NANOS && waitNanos > maxWaitNanos
        ? Reservation.refuse(waitNanos, known.remaining())
        : null;
  }

  void remember(String key, Allowance allowance, long cost, long asked, Reservation refusal) {
    refusals.put(key, new Known(allowance, cost, asked, refusal.waitNanos(), refusal.remaining()));
  }

  void forget(String key) {
    refusals.invalidate(key);
  }
}
