package io.governor.redis;

import io.governor.core.time.Ticker;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/**
 * The permits and slots that this node holds in Redis, one entry for each. They run out unless they
 * are renewed, so those of a dead node come back.
 */
final class Leases {
  static final long LEASE_NANOS = 5_000_000_000L;

  private static final long RENEWAL_NANOS = 1_000_000_000;

  /** Ids count up from below this, and stay exact as Lua's numbers. */
  private static final long FIRST_IDS = 1L << 52;

  private record Lease(Supplier<Call> renewal, long renewed) {}

  private final Ticker ticker;
  private final AtomicLong ids;
  private final Map<Double, Lease> held = new ConcurrentHashMap<>();

  Leases(Ticker ticker, RandomGenerator random) {
    this.ticker = ticker;
    ids = new AtomicLong(random.nextLong(FIRST_IDS));
  }

  /** Above zero, and in all likelihood no other node's. */
  double newId() {
    return (double) ids.incrementAndGet();
  }

  void keep(double id, Supplier<Call> renewal) {
    held.put(id, new Lease(renewal, ticker.nanos()));
  }

  /** To be called before Redis is told, so that no renewal can follow and revive the lease. */
  void drop(double id) {
    held.remove(id);
  }

  /** Renews those that are due, or all of them for a Redis that may have lost them. */
  void renew(Session session, boolean all) {
    long now = ticker.nanos();
    for (Double id : held.keySet()) {
      held.computeIfPresent(
          id,
          (same, lease) ->
              (all || now - lease.renewed() >= RENEWAL_NANOS) && session.tell(lease.renewal().get())
                  ? new Lease(lease.renewal(), now)
                  : lease);
    }
  }
}
