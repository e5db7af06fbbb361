package io.governor.core.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Finds named values in a query or in cookies, without the container's help. */
public final class Parameters {
  private static final String[] NONE = {};

  private Parameters() {}

  /** The values of one name in URL-encoded text. */
  public static List<String> ofQuery(@Nullable String query, String name) {
    var values = new ArrayList<String>(1);
    forEachInQuery(
        query,
        (found, value) -> {
          if (found.equals(name)) {
            values.add(value);
          }
        });
    return values;
  }

  /** Visits each name and value. One that cannot be decoded is taken as sent. */
  public static void forEachInQuery(@Nullable String query, BiConsumer<String, String> visitor) {
    if (query != null) {
      forEachInForm(query, UTF_8, visitor);
    }
  }

  /** The same, for text whose escapes are in any charset. */
  public static void forEachInForm(
      String form, Charset charset, BiConsumer<String, String> visitor) {
    for (String pair : form.split("&", -1)) {
      String[] parts = pair.split("=", 2);
      visitor.accept(decode(parts[0], charset), parts.length == 2 ? decode(parts[1], charset) : "");
    }
  }

  static @Nullable String ofCookies(List<String> lines, String name) {
    for (String line : lines) {
      // Most requests do not have the cookie, and their lines are not worth splitting.
      for (String pair : line.contains(name) ? line.split(";", -1) : NONE) {
        int equals = pair.indexOf('=');
        if (equals > 0 && pair.substring(0, equals).strip().equals(name)) {
          // Containers take a quoted value for the bare one, so both must be one key.
          return pair.substring(equals + 1).replace("\"", "").strip();
        }
      }
    }
    return null;
  }

  public static String decode(String text) {
    return decode(text, UTF_8);
  }

  private static String decode(String text, Charset charset) {
    try {
      return URLDecoder.decode(text, charset);
    } catch (IllegalArgumentException malformed) {
      return text;
    }
  }
}
