package io.governor.core.conf;

import static java.util.Comparator.comparingInt;

import java.util.Collection;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** How the conf spells things. Meters, refusals and the status use the same spelling. */
public final class Words {
  private static final int LONGEST_WORD = 100;
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

  private Words() {}

  /** {@code DRY_RUN} is written {@code dry-run}. */
  public static String of(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Somebody's text as part of one line: its middle cut if it is long, and no hidden character. */
  public static String printable(String text, int longest) {
    String brief =
        text.length() <= longest
            ? text
            : text.substring(0, longest / 2) + "…" + text.substring(text.length() - longest / 2);
    return UNPRINTABLE.matcher(brief).replaceAll("\uFFFD");
  }

  /** Suggests the known word nearest to a misspelt one, or lists them all if none is near. */
  static String hint(String misspelt, Collection<String> known) {
    String word = printable(misspelt, LONGEST_WORD);
    if (known.isEmpty()) {
      return "the conf defines none";
    }
    return known.stream()
        .min(comparingInt(candidate -> distance(word, candidate)))
        .filter(nearest -> distance(word, nearest) <= Math.max(2, nearest.length() / 2))
        .map(nearest -> "did you mean \"" + nearest + "\"?")
        .orElseGet(() -> "expected one of " + String.join(", ", known));
  }

  /** The Levenshtein distance, in any letter case. */
  private static int distance(String oneWord, String otherWord) {
    String one = oneWord.toLowerCase(Locale.ROOT);
    String other = otherWord.toLowerCase(Locale.ROOT);
    int[] row = IntStream.rangeClosed(0, other.length()).toArray();
    for (int i = 0; i < one.length(); i++) {
      int[] above = row.clone();
      row[0] = i + 1;
      for (int j = 0; j < other.length(); j++) {
        int replaced = above[j] + (one.charAt(i) == other.charAt(j) ? 0 : 1);
        row[j + 1] = Math.min(replaced, 1 + Math.min(row[j], above[j + 1]));
      }
    }
    return row[other.length()];
  }
}
