package io.governor;

import java.util.Map;
import java.util.TreeSet;

/** Looks up what a caller names. */
final class Names {
  private Names() {}

  static <T> T find(String kind, String name, Map<String, ? extends T> known) {
    T found = known.get(name);
    if (found == null) {
      throw new IllegalArgumentException(
          "the conf has no %s \"%s\", only %s"
              .formatted(kind, name, new TreeSet<>(known.keySet())));
    }
    return found;
  }
}
