package io.governor.core.bulkhead;

/** Who gets a freed permit first. The last is shed first. */
public enum Priority {
  CRITICAL(0),
  NORMAL(1),
  LOW(2);

  /** The lowest number goes first. */
  final int order;

  Priority(int order) {
    this.order = order;
  }

  public boolean isAbove(Priority other) {
    return order < other.order;
  }
}
