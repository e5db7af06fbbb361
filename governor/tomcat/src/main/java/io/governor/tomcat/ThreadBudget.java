package io.governor.tomcat;

import static java.util.stream.Collectors.joining;

import io.governor.core.bulkhead.BulkheadRule;
import io.governor.core.bulkhead.BulkheadRule.Kind;
import io.governor.core.conf.Setting;
import io.governor.core.policy.Policy;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Threads for every bulkhead, and some to spare. With a spare thread always at hand, a request
 * reaches Governor at once, and does its waiting where it is seen and bounded.
 *
 * @param bulkheads the policy's, each within its share of the threads
 * @param mostBlocked how many requests that cannot be parked may wait on a thread
 */
record ThreadBudget(
    Allotment threads,
    Map<String, BulkheadRule> bulkheads,
    int mostBlocked,
    List<String> warnings) {
  /** For deciding, refusing, and exempt routes. Threads are only made when they are needed. */
  private static final int SPARE = 32;

  static ThreadBudget derived(Policy policy, int mostBlocked) {
    Collection<BulkheadRule> rules = policy.bulkheads().values();
    long threads = rules.stream().mapToLong(BulkheadRule::mostRunning).sum() + mostBlocked + SPARE;
    String shares =
        rules.stream().map(r -> r.mostRunning() + " for " + r.name()).collect(joining(" + "));
    String reason =
        "%s + %d for waiters that cannot be parked + %d spare"
            .formatted(shares, mostBlocked, SPARE);
    return new ThreadBudget(
        Allotment.derived(threads, reason), policy.bulkheads(), mostBlocked, List.of());
  }

  /** Bulkheads with a written size keep it. Those on auto share the threads that are left. */
  static ThreadBudget written(Setting setting, Policy policy, int mostBlocked) {
    Allotment threads = Allotment.written(setting, BulkheadRule.LARGEST);
    int reserved = policy.bulkheads().keySet().stream().mapToInt(policy::reservedIn).sum();
    if (threads.value() < reserved) {
      throw setting.mistake(
          "%d threads are fewer than the %d permits that routes reserve"
              .formatted(threads.value(), reserved));
    }
    Collection<BulkheadRule> rules = policy.bulkheads().values();
    int spare =
        Math.min(
            threads.value() - 1, Math.min(mostBlocked + SPARE, Math.max(1, threads.value() / 8)));
    int promised = rules.stream().mapToInt(rule -> least(rule, policy)).sum();
    int left = threads.value() - spare - promised;
    long elastic = rules.stream().filter(rule -> rule.kind() != Kind.EXACT).count();
    var bulkheads = new LinkedHashMap<String, BulkheadRule>();
    for (BulkheadRule rule : rules) {
      boolean keepsSize = rule.kind() == Kind.EXACT;
      bulkheads.put(
          rule.name(),
          keepsSize
              ? rule
              : rule.runningAtMost(least(rule, policy) + (int) (Math.max(0, left) / elastic)));
    }
    List<String> warnings =
        left >= 0
            ? List.of()
            : List.of(
                "%s: server.max-threads: the bulkheads and pools need %d threads and %d to spare, so with %d they cannot all be busy at once"
                    .formatted(setting.origin(), promised, spare, threads.value()));
    return new ThreadBudget(
        threads, bulkheads, Math.min(mostBlocked, Math.max(0, spare - 1)), warnings);
  }

  private static int least(BulkheadRule rule, Policy policy) {
    return rule.kind() == Kind.ADAPTIVE ? policy.reservedIn(rule.name()) + 1 : rule.size();
  }
}
