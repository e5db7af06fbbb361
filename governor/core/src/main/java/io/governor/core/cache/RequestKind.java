package io.governor.core.cache;

import java.util.stream.Stream;

/**
 * The requests for a page that are likely to fare alike: if one's response cannot be kept, the
 * others' are not worth waiting for. Under {@code ignore-cookies}, those with a session's cookie
 * are thus told from those with only an analytics cookie, and from those with none.
 *
 * @param cookieNames a hash of them. A collision costs no more than some calls to the application.
 */
record RequestKind(Fetches.Id fetch, int cookieNames) {
  static RequestKind of(Fetches.Id fetch, CacheRequest visit) {
    if (fetch.personal()) {
      return new RequestKind(fetch, 0);
    }
    return new RequestKind(
        fetch,
        visit.request().headers("Cookie").stream()
            .flatMap(line -> Stream.of(line.split(";")))
            .mapToInt(cookie -> cookie.split("=", 2)[0].strip().hashCode())
            .sum());
  }
}
