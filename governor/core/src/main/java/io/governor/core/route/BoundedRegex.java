package io.governor.core.route;

import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * A route's regular expression, with a bound on its work. Java's engine backtracks and recurses, so
 * a path that a client chooses could keep it busy for minutes. Thread-safe.
 */
record BoundedRegex(String route, Pattern pattern) {
  /** A few milliseconds, and some sixty looks at each character of the longest path. */
  private static final int MOST_STEPS = 500_000;

  /** A search starts everywhere anyway, so this opening only squares its work. */
  private static final Pattern IDLE_OPENING = Pattern.compile("^\\.\\*\\??+(?![+*{])");

  static BoundedRegex compile(String route, String regex) {
    if (regex.isEmpty()) {
      throw new IllegalArgumentException("~ needs a regular expression after it");
    }
    try {
      String lean = IDLE_OPENING.matcher(regex).replaceFirst("");
      return new BoundedRegex(route, Pattern.compile(lean, Pattern.DOTALL));
    } catch (PatternSyntaxException e) {
      throw new IllegalArgumentException("bad regular expression: " + e.getDescription(), e);
    }
  }

  /**
   * Whether the expression is found in the path.
   *
   * @throws UndecidedException if that takes too many steps, or more stack than there is
   */
  boolean isFoundIn(String path) {
    try {
      return pattern.matcher(new Metered(path)).find();
    } catch (StackOverflowError tooDeep) {
      throw new UndecidedException(route);
    }
  }

  /** Whether this is known to match every path that the other does, or else the one path given. */
  boolean covers(@Nullable BoundedRegex other, @Nullable String onlyPath) {
    if (other != null) {
      return other.pattern.pattern().equals(pattern.pattern());
    }
    try {
      return onlyPath != null && isFoundIn(onlyPath);
    } catch (UndecidedException notKnown) {
      return false;
    }
  }

  /** A text that counts how often the engine looks at it. */
  private final class Metered implements CharSequence {
    private final String text;
    private int steps;

    Metered(String text) {
      this.text = text;
    }

    @Override
    public char charAt(int index) {
      if (++steps > MOST_STEPS) {
        throw new UndecidedException(route);
      }
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.subSequence(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
