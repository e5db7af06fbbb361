package io.governor.core.admission;

import static java.util.Objects.requireNonNull;

import io.governor.core.bulkhead.Bulkheads;
import io.governor.core.bulkhead.WaitSlots;
import io.governor.core.cache.ResponseCache;
import io.governor.core.gate.Gates;
import io.governor.core.limit.Limiter;
import io.governor.core.policy.Policy;
import io.governor.core.pool.Pool;
import io.governor.core.time.Scheduler;
import io.governor.core.visitor.Reception;
import java.util.Map;
import java.util.function.DoubleSupplier;

/**
 * A policy together with the state that enforces it. A reload makes a new one around the same
 * buckets, bulkheads and pools; a request keeps the one that it arrived under.
 *
 * @param chance gives random numbers from 0 to 1, on any thread
 */
public record Enforcement(
    Policy policy,
    Gates gates,
    Reception reception,
    Map<String, Limiter> limiters,
    ResponseCache cache,
    PressureSignal pressure,
    Bulkheads bulkheads,
    Map<String, Pool> pools,
    WaitSlots waitSlots,
    Observer observer,
    Scheduler clock,
    DoubleSupplier chance) {

  Limiter limiter(String name) {
    return requireNonNull(limiters.get(name));
  }
}
