package io.governor.core.conf;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;

/** Random text that comes near enough to a grammar to reach the corners of its parser. */
public final class Fragments {
  private Fragments() {}

  /** Up to so many of the pieces in a row, with now and then any character among them. */
  public static Arbitrary<String> joined(int most, String... pieces) {
    return Arbitraries.integers()
        .between(0, 15)
        .flatMap(
            die -> die == 7 ? Arbitraries.chars().map(String::valueOf) : Arbitraries.of(pieces))
        .list()
        .ofMaxSize(most)
        .map(chosen -> String.join("", chosen));
  }
}
