package io.governor.core.bulkhead;

import org.jspecify.annotations.Nullable;

/**
 * The numbers that a route writes. Each bounds all the requests that it applies to together.
 *
 * @param bulkhead the one in which its reserve is kept
 */
public record RouteBounds(
    String route,
    String bulkhead,
    @Nullable Integer max,
    @Nullable Integer reserve,
    @Nullable Integer queue) {}
