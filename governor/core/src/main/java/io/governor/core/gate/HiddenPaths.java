package io.governor.core.gate;

import org.jspecify.annotations.Nullable;

/** Adds a pass to a path, and finds or removes it: {@code /order;governor-pass=TOKEN}. */
public final class HiddenPaths {
  private static final String MARK = ";governor-pass=";

  private HiddenPaths() {}

  /** The raw path or URL as the application should see it: the same string, if it has no pass. */
  public static String withoutPass(String rawPath) {
    int start = rawPath.indexOf(MARK);
    return start < 0
        ? rawPath
        : rawPath.substring(0, start) + rawPath.substring(endOfParameter(rawPath, start));
  }

  static String withPass(String rawPath, String token) {
    return withoutPass(rawPath) + MARK + token;
  }

  static @Nullable String passIn(String rawPath) {
    int start = rawPath.indexOf(MARK);
    return start < 0
        ? null
        : rawPath.substring(start + MARK.length(), endOfParameter(rawPath, start));
  }

  private static int endOfParameter(String rawPath, int start) {
    int parameter = rawPath.indexOf(';', start + 1);
    int segment = rawPath.indexOf('/', start);
    int end = segment < 0 ? rawPath.length() : segment;
    return parameter < 0 ? end : Math.min(parameter, end);
  }
}
