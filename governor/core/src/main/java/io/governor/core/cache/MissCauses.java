package io.governor.core.cache;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/**
 * Finds the routes whose pages are mostly not shared, and why. It looks at each route's requests in
 * rounds, so what it says follows a change within a round. Bounded by the conf. Thread-safe.
 */
final class MissCauses {
  /**
   * A round ends after this many misses with a cause. It reports nothing if it had as many hits.
   */
  private static final int ROUND = 20;

  private static final int MOST_TOLD = 3;

  private final Map<String, Tally> routes = new ConcurrentHashMap<>();

  void noteHit(String route) {
    Tally tally = routes.get(route);
    if (tally != null) {
      tally.hits.increment();
    }
  }

  void note(String route, CacheRule rule, List<MissCause> met) {
    if (!met.isEmpty()) {
      routes
          .compute(
              route, (name, old) -> old != null && old.rule.equals(rule) ? old : new Tally(rule))
          .add(met);
    }
  }

  /** What most often keeps each of these routes from sharing its pages. Forgets other routes. */
  Map<String, List<MissCause>> of(Map<String, CacheRule> rules) {
    routes.entrySet().removeIf(route -> !route.getValue().rule.equals(rules.get(route.getKey())));
    var found = new TreeMap<String, List<MissCause>>();
    routes.forEach((route, tally) -> found.put(route, tally.found()));
    found.values().removeIf(List::isEmpty);
    return found;
  }

  private static final class Tally {
    final CacheRule rule;
    final LongAdder hits = new LongAdder();
    private final Map<MissCause, Integer> counts = new HashMap<>();
    private List<MissCause> found = List.of();
    private int unshared;

    Tally(CacheRule rule) {
      this.rule = rule;
    }

    synchronized void add(List<MissCause> met) {
      met.forEach(missCause -> counts.merge(missCause, 1, Integer::sum));
      if (++unshared == ROUND) {
        found = hits.sumThenReset() >= ROUND ? List.of() : commonest();
        counts.clear();
        unshared = 0;
      }
    }

    synchronized List<MissCause> found() {
      return hits.sum() >= ROUND ? List.of() : found;
    }

    private List<MissCause> commonest() {
      return counts.entrySet().stream()
          .filter(count -> count.getValue() >= ROUND / 4)
          .sorted(Map.Entry.<MissCause, Integer>comparingByValue().reversed())
          .limit(MOST_TOLD)
          .map(Map.Entry::getKey)
          .toList();
    }
  }
}
