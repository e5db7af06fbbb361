package io.governor.core.cache;

import io.governor.core.http.Request;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a response is kept under. The path is the one that was sent, since applications echo it.
 *
 * @param forwarded what proxies say of the URL that the client asked for
 * @param variant which of the URL's pages; null in the key of the URL itself
 */
record PageKey(
    boolean secure,
    String host,
    int port,
    String rawPath,
    @Nullable String rawQuery,
    String forwarded,
    Variants.@Nullable Variant variant) {

  /**
   * Frameworks build links from these headers and send no Vary. Unless they are in the key, one
   * client could poison the page for all.
   */
  private static final List<String> FORWARDED =
      List.of(
          "X-Forwarded-Host",
          "X-Forwarded-Port",
          "X-Forwarded-Prefix",
          "X-Forwarded-Proto",
          "X-Forwarded-Ssl");

  private static final Pattern ADDRESSES = Pattern.compile("(?i)\\b(?:for|by)=[^;,]*+");

  static PageKey of(CacheRequest cacheRequest) {
    Request request = cacheRequest.request();
    String forwarded = valuesOf(FORWARDED, request);
    for (String line : request.headers("Forwarded")) {
      forwarded += ADDRESSES.matcher(line).replaceAll("") + '\n';
    }
    return new PageKey(
        cacheRequest.secure(),
        request.host(),
        cacheRequest.port(),
        request.rawPath(),
        request.rawQuery(),
        forwarded,
        null);
  }

  PageKey under(CacheRule rule) {
    return new PageKey(secure, host, port, rawPath, rule.keptOf(rawQuery), forwarded, variant);
  }

  PageKey with(Variants.@Nullable Variant other) {
    return new PageKey(secure, host, port, rawPath, rawQuery, forwarded, other);
  }

  int bytes() {
    return host.length()
        + rawPath.length()
        + (rawQuery == null ? 0 : rawQuery.length())
        + forwarded.length()
        + (variant == null ? 0 : variant.bytes());
  }

  /** No header holds a line break, so different values give different text. */
  private static String valuesOf(List<String> names, Request request) {
    String values = "";
    for (String name : names) {
      List<String> lines = request.headers(name);
      if (!lines.isEmpty()) {
        values += name + ':' + String.join(",", lines) + '\n';
      }
    }
    return values;
  }
}
