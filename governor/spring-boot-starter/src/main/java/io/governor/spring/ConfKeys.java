package io.governor.spring;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.core.io.ClassPathResource;

/**
 * The conf's keys below some point, such as {@code NAME.rate} below {@code limits}. With them, a
 * property's relaxed spelling is turned into the conf's. The build lists them from the reference.
 */
record ConfKeys(List<String> below) {
  static final ConfKeys NONE = new ConfKeys(List.of());

  /** A part of a key in the conf's spelling, and the keys below it. */
  record Step(String name, ConfKeys next) {}

  static ConfKeys all() {
    try {
      return new ConfKeys(
          new ClassPathResource("conf-keys.txt", ConfKeys.class)
              .getContentAsString(UTF_8)
              .lines()
              .toList());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The form in which Spring compares names. */
  static String uniform(String name) {
    return name.replaceAll("[-_]", "").toLowerCase(Locale.ROOT);
  }

  /** Whether a whole key ends here. */
  boolean isLeaf() {
    return below.contains("");
  }

  /** A part that is no key stays as it was written, for the conf to pass on or to reject. */
  Step step(String written) {
    Optional<String> word =
        first()
            .filter(part -> !isPlaceholder(part) && uniform(part).equals(uniform(written)))
            .findFirst();
    if (word.isPresent()) {
      return new Step(word.get(), under(word.get()));
    }
    return new Step(
        written, first().filter(ConfKeys::isPlaceholder).findFirst().map(this::under).orElse(NONE));
  }

  private Stream<String> first() {
    return below.stream().map(key -> key.split("\\.", 2)[0]);
  }

  private ConfKeys under(String part) {
    return new ConfKeys(
        below.stream()
            .map(key -> key.split("\\.", 2))
            .filter(parts -> parts[0].equals(part))
            .map(parts -> parts.length == 2 ? parts[1] : "")
            .toList());
  }

  private static boolean isPlaceholder(String part) {
    return part.matches("[A-Z]+");
  }
}
