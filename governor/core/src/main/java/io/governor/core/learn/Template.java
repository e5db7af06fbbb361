package io.governor.core.learn;

/** Paths that look alike, such as {@code GET /items/{id}}. */
public final class Template {
  /** The mean logarithm of its requests' times, which a few slow ones hardly move. */
  final Mean logNanos = new Mean();

  /** How many of its requests came lately. */
  final RecentCount requests = new RecentCount();

  long seenAt;
  private final String match;

  Template(String match, long now) {
    this.match = match;
    seenAt = now;
  }

  /** The template as a route's {@code match}. */
  public String match() {
    return match;
  }
}
