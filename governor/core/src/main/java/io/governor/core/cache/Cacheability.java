package io.governor.core.cache;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.governor.core.http.Header;
import io.governor.core.http.Reply;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The terms on which a response may be kept: the route's rule, cut down by what the response says.
 *
 * @param ageSeconds the age that it came with
 */
record Cacheability(
    long freshNanos, long staleNanos, long ageSeconds, boolean isPublic, List<String> vary) {

  /**
   * The cacheable statuses of RFC 9110 section 15.1, without partial content and the errors that
   * depend on the request.
   */
  private static final Set<Integer> STATUSES = Set.of(200, 203, 204, 300, 301, 308, 404, 410);

  /** What in the response itself forbids keeping it, if anything does. */
  static @Nullable MissCause missCauseIn(Reply response, Instant now) {
    var control = Directives.in(lines(response, "Cache-Control"));
    if (!STATUSES.contains(response.status())) {
      return MissCause.status(response.status());
    }
    if (!lines(response, "Set-Cookie").isEmpty()) {
      return MissCause.SETS_COOKIE;
    }
    if (control.has("private")
        || control.has("no-store")
        || control.has("no-cache")
        || Directives.in(lines(response, "Vary")).has("*")
        || lifetimeSeconds(response, control, now).orElse(Long.MAX_VALUE) <= ageOf(response)) {
      return MissCause.FORBIDDEN;
    }
    // A cached nonce would be known to every visitor, and so would no longer block injected
    // scripts.
    boolean hasNonce =
        lines(response, "Content-Security-Policy").stream().anyMatch(p -> p.contains("'nonce-"));
    return hasNonce && !control.has("public") ? MissCause.NONCE : null;
  }

  /** The terms for a response that may be kept. */
  static Cacheability of(Reply response, CacheRule rule, Instant now) {
    var control = Directives.in(lines(response, "Cache-Control"));
    var vary = Directives.in(lines(response, "Vary"));
    long age = ageOf(response);
    long fresh = rule.ttl().toNanos();
    OptionalLong lifetime = lifetimeSeconds(response, control, now);
    if (lifetime.isPresent()) {

      fresh = Math.min(fresh, SECONDS.toNanos(lifetime.getAsLong() - age));
    }
    long usable = fresh + rule.stale().toNanos();
    if (control.has("must-revalidate")
        || control.has("proxy-revalidate")
        || control.has("s-maxage")) {
      usable =
          Math.min(
              usable, lifetime.isEmpty() ? fresh : SECONDS.toNanos(lifetime.getAsLong() - age));
    }
    List<String> names = vary.items().stream().distinct().sorted().toList();
    return new Cacheability(fresh, usable - fresh, age, control.has("public"), names);
  }

  private static long ageOf(Reply response) {
    return lines(response, "Age").stream().mapToLong(Directives::parseSeconds).max().orElse(0);
  }

  private static OptionalLong lifetimeSeconds(Reply response, Directives control, Instant now) {
    if (control.has("s-maxage")) {
      return control.seconds("s-maxage");
    }
    if (control.has("max-age")) {
      return control.seconds("max-age");
    }
    return lines(response, "Expires").stream()
        .map(Cacheability::date)
        .mapToLong(end -> end == null ? 0 : Duration.between(now, end).toSeconds())
        .min();
  }

  static List<String> lines(Reply response, String name) {
    return response.headers().stream()
        .filter(header -> header.name().equalsIgnoreCase(name))
        .map(Header::value)
        .toList();
  }

  static @Nullable Instant date(String text) {
    try {
      return DateTimeFormatter.RFC_1123_DATE_TIME.parse(text.strip(), Instant::from);
    } catch (DateTimeParseException malformed) {
      return null;
    }
  }
}
