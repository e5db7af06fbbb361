package io.governor.core.cache;

import java.util.stream.Stream;

/**
 * A group of requests for a page that probably get the same kind of response: if one's response
 * cannot be kept, the others' are not worth waiting for. Under {@code ignore-cookies}, those with a
 * session's cookie are thus told from those with only an analytics cookie, and from those with
 * none.
 *
 * @param cookieNames a hash of them. A collision costs no more than some calls to the application.
 */
record RequestKind(Fetches.Id fetch, int cookieNames) {
  static RequestKind of(Fetches.Id fetch, CacheRequest cacheRequest) {
    if (fetch.personal()) {
      return new RequestKind(fetch, 0);
    }
    return new RequestKind(
        fetch,
        cacheRequest.request().headers("Cookie").stream()
            .flatMap(line -> Stream.of(line.split(";")))
            .mapToInt(cookie -> cookie.split("=", 2)[0].strip().hashCode())
            .sum());
  }
}
