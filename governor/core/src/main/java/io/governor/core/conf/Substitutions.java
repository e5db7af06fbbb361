package io.governor.core.conf;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Estimates how much text a conf's substitutions will copy, before they are resolved: thirty lines
 * that each name the one before twice would fill any heap.
 */
final class Substitutions {
  private static final long MOST_COPIED_CHARACTERS = 4_000_000;

  /** Each pass follows references to later lines one step further. A cycle would never end. */
  private static final int MOST_PASSES = 64;

  private record Copy(String from, String to, Origin origin) {}

  private final NavigableMap<String, Long> written = new TreeMap<>();
  private final List<Copy> copies = new ArrayList<>();

  void noteText(String key, int characters) {
    written.merge(key, (long) characters, Long::sum);
  }

  void noteCopy(String from, String to, Origin origin) {
    copies.add(new Copy(from, to, origin));
  }

  void checkSize() {
    NavigableMap<String, Long> before = new TreeMap<>();
    for (int pass = 0; pass < MOST_PASSES; pass++) {
      NavigableMap<String, Long> copied = copyAll(before);
      if (copied.equals(before)) {
        return;
      }
      before = copied;
    }
  }

  private NavigableMap<String, Long> copyAll(NavigableMap<String, Long> lastPass) {
    var copied = new TreeMap<String, Long>();
    long total = 0;
    for (Copy copy : copies) {
      // A key that names itself means its earlier value, and so sees nothing of later lines.
      boolean looksBack = (copy.to() + ".").startsWith(copy.from() + ".");
      long characters =
          sizeOf(copy.from(), written)
              + Math.max(
                  sizeOf(copy.from(), copied), looksBack ? 0 : sizeOf(copy.from(), lastPass));
      copied.merge(copy.to(), characters, Long::sum);
      total += characters;
      if (total > MOST_COPIED_CHARACTERS) {
        throw new ConfException(
            copy.origin(),
            "substitutions copy more than "
                + MOST_COPIED_CHARACTERS
                + " characters, or go in a circle");
      }
    }
    return copied;
  }

  /** What lies at the key and below it, and at the keys above, whose values it may be part of. */
  private static long sizeOf(String key, NavigableMap<String, Long> sizes) {
    long size =
        Stream.of(key + ".", key + "[")
            .flatMap(prefix -> sizes.subMap(prefix, prefix + Character.MAX_VALUE).values().stream())
            .mapToLong(Long::longValue)
            .sum();
    for (int end = key.length(); end > 0; end = key.lastIndexOf('.', end - 1)) {
      size += sizes.getOrDefault(key.substring(0, end), 0L);
    }
    return size;
  }
}
