package io.governor.core.client;

import io.governor.core.conf.Setting;
import io.governor.core.http.Header;
import io.governor.core.http.Request;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What lets a page of another origin read Governor's refusals. A refusal holds nothing of its
 * request, so any origin may. Only the listed ones may when the request had credentials.
 */
public record Origins(Set<String> listed) {
  private static final String ALLOW = "Access-Control-Allow-Origin";
  private static final Header WITH_CREDENTIALS =
      new Header("Access-Control-Allow-Credentials", "true");
  private static final Header EXPOSED =
      new Header(
          "Access-Control-Expose-Headers",
          "Retry-After, RateLimit, RateLimit-Policy, Governor-Refusal");
  private static final List<Header> FOR_ANY = List.of(new Header(ALLOW, "*"), EXPOSED);
  private static final Pattern FORM =
      Pattern.compile("[a-z][a-z0-9+.-]*+://(?:[a-z0-9._-]++|\\[[0-9a-f:]++])(?::\\d{1,5})?");

  static Origins read(List<Setting> entries) {
    return new Origins(Set.copyOf(entries.stream().map(s -> s.parse(Origins::asSent)).toList()));
  }

  /**
   * Whether a browser sent this by itself, to ask if a page of another origin may make a request.
   */
  public static boolean isPreflight(Request request) {
    return request.method().equals("OPTIONS")
        && request.header("Origin") != null
        && request.header("Access-Control-Request-Method") != null
        && request.contentLength() <= 0
        && request.header("Transfer-Encoding") == null;
  }

  /** The headers for a refusal of this request. They are not for a pass, a fallback or a page. */
  public List<Header> headersFor(Request request) {
    String origin = request.header("Origin");
    if (origin == null) {
      return List.of();
    }
    return listed.contains(origin)
        ? List.of(new Header(ALLOW, origin), WITH_CREDENTIALS, EXPOSED)
        : FOR_ANY;
  }

  /** Browsers send an origin in lower case, with no closing slash and no default port. */
  private static String asSent(String text) {
    String origin =
        text.strip()
            .toLowerCase(Locale.ROOT)
            .replaceFirst("/$", "")
            .replaceFirst("^(?:(http://.*):80|(https://.*):443)$", "$1$2");
    if (!FORM.matcher(origin).matches()) {
      throw new IllegalArgumentException(
          "expected one origin, such as \"https://app.example\", found " + text);
    }
    return origin;
  }
}
