package io.governor.core.learn;

import java.util.Arrays;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Paths that look alike, such as {@code GET /items/{id}}. */
public final class Template {
  /** Counts fade by the clock for requests that take up to this long. */
  private static final double QUICK_NANOS = 5e8;

  /** The mean logarithm of its requests' times, which a few slow ones hardly move. */
  final Mean logNanos = new Mean();

  /** The same of the times for which they held connections, if they did. */
  final Mean logConnectionNanos = new Mean();

  /** How many of its requests came lately. */
  final RecentCount requests = new RecentCount();

  /** How many of them came from clients that are known to be slow. */
  final RecentCount fromSlowClients = new RecentCount();

  /** The mean logarithm of how often each of its clients has asked lately. */
  final Mean logAsked = new Mean();

  /** Null if the template is one exact path. */
  final @Nullable HotPaths hotPaths;

  long seenAt;
  private long fadingTime;

  private final String match;

  Template(String match, long now) {
    this.match = match;
    hotPaths = match.contains("{") || match.contains("*") ? new HotPaths() : null;
    fadingTime = now;
    seenAt = now;
  }

  /**
   * Notes a request, and tells the time by which the template's counts fade. If its requests are
   * slow, that runs slower, since a client then takes much by asking seldom.
   */
  long see(long now) {
    double pace = Math.min(1, QUICK_NANOS / Math.exp(logNanos.value()));
    fadingTime += (long) (pace * (double) Math.max(0, now - seenAt));
    seenAt = now;
    return fadingTime;
  }

  /** The template as a route's {@code match}. */
  public String match() {
    return match;
  }

  /** The path with {@code {id}} for each of its segments that is no name. */
  public static String withoutIds(String path) {
    return Arrays.stream(path.split("/", -1))
        .map(part -> part.isEmpty() ? part : TemplateTree.segment(part, 0, part.length()))
        .collect(Collectors.joining("/"));
  }
}
