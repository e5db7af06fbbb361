package io.governor.core.cache;

import io.governor.core.client.Address;
import io.governor.core.http.PlainRequest;
import io.governor.core.http.Request;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A request, with what only its server and the policy know of it.
 *
 * @param route the name of the route that has the cache rule
 * @param secure whether the application sees it as HTTPS
 * @param guarded whether the container has a security constraint on its path. A filter cannot ask,
 *     but it runs behind the container's checks: there, this is whether it has a principal.
 * @param identityHeaders the headers that the conf shows to be logins, in lower case
 */
public record CacheRequest(
    Request request,
    String route,
    Address address,
    boolean secure,
    int port,
    boolean clientCertificate,
    boolean guarded,
    List<String> identityHeaders) {

  /** Whether the cache may handle it. Ranges and preconditions are left to the application. */
  boolean isCacheable() {
    return !guarded
        && (request.method().equals("GET") || request.method().equals("HEAD"))
        && request.contentLength() == 0
        && !has("Range")
        && !has("If-Match")
        && !has("If-Unmodified-Since")
        && !has("Sec-WebSocket-Key");
  }

  /**
   * What makes this request personal, such as a cookie or a login; null if nothing does. A personal
   * request shares only {@code public} responses.
   */
  @Nullable MissCause personalBy(CacheRule rule) {
    if (clientCertificate || request.rawPath().indexOf(';') >= 0 || has("Authorization")) {
      return MissCause.CREDENTIALS;
    }
    for (String header : identityHeaders) {
      if (has(header) && !rule.ignoredHeaders().contains(header)) {
        return MissCause.header(header);
      }
    }
    return !rule.ignoreCookies() && hasCookies() ? MissCause.COOKIES : null;
  }

  /** A copy that stays as the request is now. Valves change a request on its way in. */
  CacheRequest frozen() {
    return new CacheRequest(
        PlainRequest.copyOf(request),
        route,
        address,
        secure,
        port,
        clientCertificate,
        guarded,
        identityHeaders);
  }

  /** Whether its response may be kept for others. */
  boolean mayFill() {
    return request.method().equals("GET")
        && !Directives.in(request.headers("Cache-Control")).has("no-store");
  }

  /** Whether it has a cookie other than a gate's own, which no page depends on. */
  boolean hasCookies() {
    return has("Cookie")
        && request.headers("Cookie").stream()
            .flatMap(line -> Stream.of(line.split(";", -1)))
            .anyMatch(cookie -> !cookie.strip().startsWith("governor-gate="));
  }

  boolean has(String header) {
    return request.header(header) != null;
  }
}
