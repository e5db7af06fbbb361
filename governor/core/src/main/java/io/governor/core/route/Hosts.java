package io.governor.core.route;

import io.governor.core.http.Request;
import java.net.IDN;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The hosts that a route is for; none stands for any. A name that starts with {@code *.} stands for
 * all below it.
 */
public record Hosts(List<String> names) {
  static final Hosts ANY = new Hosts(List.of());

  private static final Pattern FORM =
      Pattern.compile("(?:\\*\\.)?[a-z0-9_-][a-z0-9._-]*+|\\[[0-9a-f:]++]");

  /**
   * Reads one name.
   *
   * @throws IllegalArgumentException if no request could have it
   */
  public static String parse(String text) {
    String name = Request.canonicalHost(IDN.toASCII(text.strip()));
    if (!FORM.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "expected a name such as \"api.example.com\" or \"*.example.com\", with no scheme or port, found "
              + text);
    }
    return name;
  }

  boolean accept(Request request) {
    return names.isEmpty() || include(Request.canonicalHost(request.host()));
  }

  boolean cover(Hosts other) {
    return names.isEmpty()
        || (!other.names.isEmpty() && other.names.stream().allMatch(this::include));
  }

  private boolean include(String host) {
    for (String name : names) {
      if (name.startsWith("*") ? host.endsWith(name.substring(1)) : host.equals(name)) {
        return true;
      }
    }
    return false;
  }
}
