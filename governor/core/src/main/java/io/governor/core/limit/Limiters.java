package io.governor.core.limit;

import io.governor.core.time.Ticker;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Every limit's state, which outlives a policy. Thread-safe.
 *
 * <p>The tables of keys get an eighth of the heap, in equal parts, so that a flood of keys on one
 * limit takes nothing from another. They start small, and take it only as they need it.
 */
public final class Limiters {
  private static final int HEAP_PARTS = 8;

  /** This holds some 17 million buckets. A larger table would pause too long when it is rebuilt. */
  private static final long LARGEST_TABLE_BYTES = 512L << 20;

  private final Ticker ticker;
  private final RandomGenerator random;
  private final long heapBytes;
  private final @Nullable SharedStore store;
  private Map<String, Limiter> limiters = Map.of();
  private volatile long tableBytes;

  /**
   * Starts with no limits.
   *
   * @param random seeds the tables' hash, so it must be unpredictable
   * @param store without one, a shared limit counts in this process alone
   */
  public Limiters(
      Ticker ticker, RandomGenerator random, long heapBytes, @Nullable SharedStore store) {
    long start = ticker.nanos();
    this.ticker = () -> ticker.nanos() - start;
    this.random = random;
    this.heapBytes = heapBytes;
    this.store = store;
  }

  /** The limiters for these rules. One whose name is known keeps its buckets and its permits. */
  public synchronized Map<String, Limiter> adopt(Collection<LimitRule> rules) {
    long tables =
        rules.stream()
            .flatMap(rule -> rule.quotas().stream())
            .mapToLong(quota -> quota.allowance() != null && quota.concurrent() > 0 ? 2 : 1)
            .sum();
    tables += rules.stream().filter(rule -> rule.ban() != null).count();
    tableBytes = Math.min(LARGEST_TABLE_BYTES, heapBytes / HEAP_PARTS / Math.max(1, tables));
    var adopted = new LinkedHashMap<String, Limiter>();
    for (LimitRule rule : rules) {
      Limiter limiter = limiters.get(rule.name());
      if (limiter == null) {
        var preflights =
            new LocalCounts(
                ticker, random.nextLong(), () -> Math.min(tableBytes, Preflights.TABLE_BYTES));
        limiter = new Limiter(rule, ticker, this::newCounts, preflights, store);
      } else {
        limiter.adopt(rule);
      }
      adopted.put(rule.name(), limiter);
    }
    limiters.forEach(
        (name, limiter) -> {
          if (!adopted.containsKey(name)) {
            limiter.retire();
          }
        });
    limiters = Collections.unmodifiableMap(adopted);
    return limiters;
  }

  private LocalCounts newCounts() {
    return new LocalCounts(ticker, random.nextLong(), () -> tableBytes);
  }
}
