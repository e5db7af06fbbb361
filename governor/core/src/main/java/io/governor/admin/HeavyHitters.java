package io.governor.admin;

import io.governor.core.conf.Words;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the most frequent keys of a stream. When its table is full it forgets the lighter half, so
 * a share can be too low, but many light clients never look like one heavy client. Thread-safe.
 */
final class HeavyHitters {
  private static final int MOST_KEYS = 256;
  private static final int LONGEST_KEY = 80;

  /** A key, fit to print, and its part of the stream from 0 to 1. */
  record Share(String key, double share) {}

  private final Map<String, Double> weights = new HashMap<>();
  private double total;

  /** The streams taken together. */
  static HeavyHitters sumOf(Iterable<HeavyHitters> streams) {
    var sum = new HeavyHitters();
    streams.forEach(stream -> stream.addTo(sum));
    return sum;
  }

  /** The key is null for an event that has none. */
  synchronized void add(@Nullable String key, long weight) {
    if (key != null) {
      weigh(Words.printable(key, LONGEST_KEY), (double) weight);
    }
    total += (double) weight;
  }

  /** Adds this stream to another, which only the calling thread uses, and starts afresh. */
  synchronized void moveTo(HeavyHitters sum) {
    addTo(sum);
    fade(0);
  }

  /** Multiplies all weights by a factor below 1, so that older events count less. */
  synchronized void fade(double factor) {
    weights.replaceAll((key, weight) -> weight * factor);
    weights.values().removeIf(weight -> weight < 0.01);
    total *= factor;
  }

  synchronized List<Share> top(int count) {
    return heaviestFirst().stream().limit(count).toList();
  }

  private synchronized void addTo(HeavyHitters sum) {
    weights.forEach(sum::weigh);
    sum.total += total;
  }

  private void weigh(String key, double weight) {
    if (weights.size() == MOST_KEYS) {
      heaviestFirst().stream().skip(MOST_KEYS / 2).forEach(light -> weights.remove(light.key()));
    }
    weights.merge(key, weight, Double::sum);
  }

  private List<Share> heaviestFirst() {
    return weights.entrySet().stream()
        .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
        .map(entry -> new Share(entry.getKey(), Math.min(1, entry.getValue() / total)))
        .toList();
  }
}
