package io.governor.core.policy;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A route's {@code under-pressure}: how much of its traffic is still served. */
public record Shedding(int servedPercent) {
  private static final Pattern SERVE =
      Pattern.compile("serve\\s*(100|\\d{1,2})\\s*%", Pattern.CASE_INSENSITIVE);

  static Shedding parse(String text) {
    if (text.strip().equalsIgnoreCase("refuse")) {
      return new Shedding(0);
    }
    Matcher serve = SERVE.matcher(text.strip());
    if (!serve.matches()) {
      throw new IllegalArgumentException("expected refuse or \"serve 30%\", found " + text);
    }
    return new Shedding(Integer.parseInt(serve.group(1)));
  }

  @Override
  public String toString() {
    return servedPercent == 0 ? "refuse" : "serve " + servedPercent + "%";
  }
}
