package io.governor.core.cache;

import io.governor.core.http.Request;
import java.util.List;

/**
 * A request, with what only its server and the policy know of it.
 *
 * @param secure whether the application sees it as HTTPS
 * @param guarded whether the container has a security constraint on its path. A filter cannot ask,
 *     but it runs behind the container's checks: there, this is whether it has a principal.
 * @param identityHeaders the headers that the account, limits and groups are read from
 */
public record Visit(
    Request request,
    boolean secure,
    int port,
    boolean clientCertificate,
    boolean guarded,
    List<String> identityHeaders) {

  /** Whether the cache has any part in it. Ranges and preconditions are the application's. */
  boolean isCacheable() {
    return !guarded
        && (request.method().equals("GET") || request.method().equals("HEAD"))
        && request.contentLength() == 0
        && !has("Range")
        && !has("If-Match")
        && !has("If-Unmodified-Since")
        && !has("Sec-WebSocket-Key");
  }

  /** Whether it says who sent it, so that it has only {@code public} responses in common. */
  boolean isPersonal(CacheRule rule) {
    for (String header : identityHeaders) {
      if (has(header)) {
        return true;
      }
    }
    return clientCertificate
        || request.rawPath().indexOf(';') >= 0
        || has("Authorization")
        || (!rule.ignoreCookies() && has("Cookie"));
  }

  /** Whether its response may be kept for others. */
  boolean mayFill() {
    return request.method().equals("GET")
        && !Directives.in(request.headers("Cache-Control")).has("no-store");
  }

  boolean has(String header) {
    return request.header(header) != null;
  }
}
