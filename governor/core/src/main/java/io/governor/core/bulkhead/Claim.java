package io.governor.core.bulkhead;

import io.governor.core.client.Client;

/**
 * A request, as the bulkheads see it.
 *
 * @param lagNanos how long it has queued for a thread already
 * @param visitor who it is by the waiting room's cookie, or 0 if it has none
 */
public record Claim(
    Lane lane,
    Priority priority,
    String method,
    String path,
    Client client,
    long lagNanos,
    Standing standing,
    long visitor) {
  /** The same request, as part of a visit. */
  public Claim of(Standing given, long byCookie) {
    return new Claim(lane, priority, method, path, client, lagNanos, given, byCookie);
  }

  boolean readsOnly() {
    return method.equals("GET") || method.equals("HEAD");
  }
}
