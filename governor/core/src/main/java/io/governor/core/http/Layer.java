package io.governor.core.http;

/** The layers that can turn a request away, in the order that it meets them. */
public enum Layer {
  CONNECTION,
  DENY_LIST,
  ROUTE,
  GATE,
  LIMIT,
  SWITCH,
  CACHE,
  DEGRADATION,
  WAITING_ROOM,
  BULKHEAD,
  POOL
}
