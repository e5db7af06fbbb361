package io.governor.core.cache;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Names of headers or of query parameters. One that ends in {@code *} stands for all that begin so.
 */
record NameSet(Set<String> whole, List<String> beginnings) {
  static NameSet of(List<String> patterns) {
    return new NameSet(
        Set.copyOf(patterns.stream().filter(name -> !name.endsWith("*")).toList()),
        patterns.stream()
            .filter(name -> name.endsWith("*"))
            .map(name -> name.substring(0, name.length() - 1))
            .toList());
  }

  /**
   * Checks a name that the user wrote.
   *
   * @throws IllegalArgumentException if it is empty, or has a {@code *} anywhere but at its end
   */
  static String pattern(String text) {
    if (!text.matches("[^*]++\\*?")) {
      throw new IllegalArgumentException(
          "expected a name, or the beginning of one and then *, found \"" + text + "\"");
    }
    return text;
  }

  /** The names in a text, with white space between them. */
  static NameSet in(String text) {
    return of(List.of(text.strip().split("\\s+")));
  }

  boolean contains(String name) {
    if (whole.contains(name)) {
      return true;
    }
    for (String beginning : beginnings) {
      if (name.startsWith(beginning)) {
        return true;
      }
    }
    return false;
  }

  boolean isEmpty() {
    return whole.isEmpty() && beginnings.isEmpty();
  }

  @Override
  public String toString() {
    return Stream.concat(whole.stream().sorted(), beginnings.stream().map(start -> start + "*"))
        .collect(joining(", "));
  }
}
