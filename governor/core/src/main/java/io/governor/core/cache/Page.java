package io.governor.core.cache;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.governor.core.http.Header;
import io.governor.core.http.Reply;
import io.governor.core.http.Request;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A response that is kept. Thread-safe. */
final class Page implements Entry {
  /** These describe one connection or one sending, and are written anew for each. */
  private static final Set<String> NOT_KEPT =
      Set.of(
          "age",
          "connection",
          "content-length",
          "date",
          "keep-alive",
          "proxy-authenticate",
          "proxy-authentication-info",
          "proxy-connection",
          "server",
          "te",
          "transfer-encoding",
          "upgrade");

  /** What a 304 repeats (RFC 9110 section 15.4.5). */
  private static final Set<String> VALIDATING =
      Set.of(
          "age", "cache-control", "content-location", "etag", "expires", "last-modified", "vary");

  /** The replies for one second of the page's age, so that a hit builds nothing. */
  private record Replies(long ageSeconds, Reply whole, Reply notModified) {}

  private final Reply response;

  private final Cacheability terms;
  private final long storedAt;
  private final @Nullable String tag;
  private final @Nullable Instant lastModified;
  private volatile Replies replies;

  Page(Reply sent, Cacheability terms, long now) {
    var hopByHop = Directives.in(Cacheability.lines(sent, "Connection"));
    List<Header> headers =
        sent.headers().stream()
            .filter(header -> !NOT_KEPT.contains(nameOf(header)) && !hopByHop.has(nameOf(header)))
            .filter(header -> !OrdinaryHeaders.TRACING.contains(nameOf(header)))
            .toList();
    response = new Reply(sent.status(), headers, sent.body());

    this.terms = terms;
    storedAt = now;
    tag = Cacheability.lines(sent, "ETag").stream().findFirst().map(Page::opaque).orElse(null);
    lastModified =
        Cacheability.lines(sent, "Last-Modified").stream()
            .findFirst()
            .map(Cacheability::date)
            .orElse(null);
    replies = repliesAt(terms.ageSeconds());
  }

  /** Whether it may be given out. */
  boolean suits(boolean personal, long now) {
    return (terms.isPublic() || !personal) && now - storedAt < lifeNanos();
  }

  long storedAt() {
    return storedAt;
  }

  long freshNanos() {
    return terms.freshNanos();
  }

  boolean isFresh(long now) {
    return now - storedAt < terms.freshNanos();
  }

  Reply replyTo(Request request, long now) {
    long age = terms.ageSeconds() + NANOSECONDS.toSeconds(now - storedAt);
    Replies current = replies;
    if (current.ageSeconds() != age) {
      current = repliesAt(age);
      replies = current;
    }
    return isKnownTo(request) ? current.notModified() : current.whole();
  }

  /** Whether the request's conditions show that its sender has this page already. */
  boolean isKnownTo(Request request) {
    if (response.status() != 200) {
      return false;
    }
    List<String> tags = request.headers("If-None-Match");
    if (!tags.isEmpty()) {
      return tags.stream()
          .flatMap(line -> Stream.of(line.split(",")))
          .map(Page::opaque)
          .anyMatch(known -> known.equals("*") || known.equals(tag));
    }
    String since = request.header("If-Modified-Since");
    Instant known = since == null ? null : Cacheability.date(since);
    return known != null && lastModified != null && !lastModified.isAfter(known);
  }

  @Override
  public long lifeNanos() {
    return terms.freshNanos() + terms.staleNanos();
  }

  @Override
  public int bytes() {
    return response.body().length
        + response.headers().stream()
            .mapToInt(header -> 128 + header.name().length() + header.value().length())
            .sum();
  }

  private Replies repliesAt(long ageSeconds) {
    var age = new Header("Age", Long.toString(ageSeconds));
    List<Header> all = Stream.concat(response.headers().stream(), Stream.of(age)).toList();
    List<Header> validating = all.stream().filter(h -> VALIDATING.contains(nameOf(h))).toList();
    return new Replies(
        ageSeconds,
        new Reply(response.status(), all, response.body()),
        new Reply(304, validating, new byte[0]));
  }

  /** If-None-Match compares tags weakly. */
  private static String opaque(String tag) {
    String bare = tag.strip();
    return bare.startsWith("W/") ? bare.substring(2) : bare;
  }

  private static String nameOf(Header header) {
    return header.name().toLowerCase(Locale.ROOT);
  }
}
