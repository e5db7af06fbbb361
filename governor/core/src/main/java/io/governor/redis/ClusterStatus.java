package io.governor.redis;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How this node stands with Redis.
 *
 * @param redis the URL, without its login
 * @param nodesHeard this node included; 0 while it is not connected
 * @param since when it last became connected, or not
 * @param lastError why the latest connection failed or ended, even if there is a new one
 */
public record ClusterStatus(
    String redis,
    boolean connected,
    int nodesHeard,
    int nodes,
    Instant since,
    @Nullable String lastError) {}
