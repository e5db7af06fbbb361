package io.governor.core.bulkhead;

import org.jspecify.annotations.Nullable;

/** A written number and its use: the places of a {@code queue}, or the permits of a reserve. */
final class Quota {
  /** The route or the bulkhead that writes it. */
  final String name;

  /** Null if the conf writes none, or no longer does. */
  @Nullable Integer most;

  int taken;

  Quota(String name) {
    this.name = name;
  }

  boolean isFull() {
    return most != null && taken >= most;
  }

  int unused() {
    return most == null ? 0 : Math.max(0, most - taken);
  }
}
