package io.governor.core.bulkhead;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What the conf's routes say of a request's claim on capacity. It names the routes whose numbers
 * apply. The numbers themselves are {@link RouteBounds}, which only a reload installs.
 *
 * @param name the route that gives the first of these settings; null if none gives any
 * @param bulkhead null if that is left to learning
 * @param patience the written {@code wait}, or null for the bulkhead's
 */
public record Lane(
    @Nullable String name,
    @Nullable String bulkhead,
    @Nullable String maxOf,
    @Nullable String reserveOf,
    @Nullable String queueOf,
    @Nullable Duration patience) {
  /** The name of those who use the Java API. */
  public static final String API = "Java API";

  public static final Lane LEARNED = new Lane(null, null, null, null, null, null);

  /** The lane of those who ask a bulkhead for a permit through the Java API. */
  static Lane ofApi(String bulkhead) {
    return new Lane(API, bulkhead, null, null, null, null);
  }
}
