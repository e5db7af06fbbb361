package io.governor.tomcat.budget;

import io.governor.core.bulkhead.BulkheadRule;
import io.governor.core.bulkhead.BulkheadRule.Kind;
import io.governor.core.bulkhead.ThreadLimit;
import io.governor.core.conf.Setting;
import io.governor.core.policy.Policy;
import java.util.List;

/**
 * Threads for every bulkhead, and some to spare. With a spare thread always at hand, a request
 * reaches Governor at once, and does its waiting where it is seen and bounded.
 *
 * @param shared the threads of all requests but those of a bulkhead with a written size
 * @param mostBlocked how many requests that cannot be parked may wait on a thread
 */
record ThreadBudget(
    BudgetEntry threads, ThreadLimit shared, int mostBlocked, List<String> warnings) {
  /** For deciding, refusing, and exempt routes. Threads are only made when they are needed. */
  private static final int SPARE = 32;

  /** Past this many, a machine spends much of its time on the threads themselves. */
  private static final int MOST_SHARED = 1000;

  /** What a thread's stack takes outside the heap, under a deep framework. */
  private static final int STACK_BYTES = 256 << 10;

  static ThreadBudget derived(Policy policy, int mostBlocked, Machine machine) {
    long byStacks = (machine.memoryBytes() - machine.heapBytes()) / 2 / STACK_BYTES;
    long fitting =
        Math.min(MOST_SHARED, Math.min(ThreadLimit.fitting(machine.heapBytes()), byStacks));
    int shared =
        (int) Math.max(Math.max(ThreadLimit.STOCK, fitting), 2L * sizeOf(Kind.POOL, policy));
    int written = sizeOf(Kind.EXACT, policy);
    String reason =
        "%d for requests (%d to %d, as memory allows) + %d for written bulkheads + %d for waiters that cannot be parked + %d spare"
            .formatted(shared, ThreadLimit.STOCK, MOST_SHARED, written, mostBlocked, SPARE);
    return new ThreadBudget(
        BudgetEntry.derived((long) shared + written + mostBlocked + SPARE, reason),
        ThreadLimit.of(shared, machine.heapBytes()),
        mostBlocked,
        List.of());
  }

  /** Bulkheads with a written size keep it. All other requests share the threads that are left. */
  static ThreadBudget written(Setting setting, Policy policy, int mostBlocked) {
    BudgetEntry threads = BudgetEntry.written(setting, BulkheadRule.LARGEST);
    int reserved = policy.bulkheads().keySet().stream().mapToInt(policy::reservedIn).sum();
    if (threads.value() < reserved) {
      throw setting.mistake(
          "%d threads are fewer than the %d permits that routes reserve"
              .formatted(threads.value(), reserved));
    }
    int spare =
        Math.min(
            threads.value() - 1, Math.min(mostBlocked + SPARE, Math.max(1, threads.value() / 8)));
    int written = sizeOf(Kind.EXACT, policy);
    int least =
        policy.bulkheads().values().stream()
            .filter(rule -> rule.kind() != Kind.EXACT)
            .mapToInt(
                rule -> rule.kind() == Kind.POOL ? rule.size() : policy.reservedIn(rule.name()) + 1)
            .sum();
    int left = threads.value() - spare - written;
    int shared = Math.max(least, left);
    List<String> warnings =
        left >= least
            ? List.of()
            : List.of(
                "%s: server.max-threads: the bulkheads and pools need %d threads and %d to spare, so with %d they cannot all be busy at once"
                    .formatted(setting.origin(), written + least, spare, threads.value()));
    return new ThreadBudget(
        threads,
        new ThreadLimit(shared, shared),
        Math.min(mostBlocked, Math.max(0, spare - 1)),
        warnings);
  }

  private static int sizeOf(Kind kind, Policy policy) {
    return policy.bulkheads().values().stream()
        .filter(rule -> rule.kind() == kind)
        .mapToInt(BulkheadRule::size)
        .sum();
  }
}
