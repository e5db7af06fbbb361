package io.governor.admin;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * The clients that a rule refused in the few seconds up to its latest refusal. Earlier refusals are
 * forgotten, however many there were. Thread-safe.
 */
final class RefusedClients {
  private final Deque<HeavyHitters> seconds = new ArrayDeque<>();

  /** The seconds that have begun since the latest refusal. They are added with the next. */
  private int begun = 1;

  synchronized void add(String key, long weight) {
    for (; begun > 0; begun--) {
      seconds.add(new HeavyHitters());
      if (seconds.size() > History.PRESENT) {
        seconds.removeFirst();
      }
    }
    seconds.getLast().add(key, weight);
  }

  /** Call this once a second. */
  synchronized void age() {
    begun = Math.min(History.PRESENT, begun + 1);
  }

  synchronized List<HeavyHitters.Share> top(int count) {
    return HeavyHitters.sumOf(seconds).top(count);
  }
}
