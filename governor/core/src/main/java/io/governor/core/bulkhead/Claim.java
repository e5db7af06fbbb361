package io.governor.core.bulkhead;

import io.governor.core.client.Client;

/**
 * A request, as the bulkheads see it.
 *
 * @param lagNanos how long it has queued for a thread already
 */
public record Claim(
    Lane lane, Priority priority, String method, String path, Client client, long lagNanos) {
  boolean readsOnly() {
    return method.equals("GET") || method.equals("HEAD");
  }
}
