package io.governor.core.bulkhead;

/**
 * The terms on which a request asks a bulkhead for a permit. Requests whose rules have one name
 * share a lane.
 *
 * @param reserve permits that no other lane may take
 * @param max the most permits that the lane may hold
 */
public record LaneRule(String name, int reserve, int max, Waiting waiting, Priority priority) {
  public static final int NO_MAX = Integer.MAX_VALUE;

  /** A lane with no bounds of its own. */
  public static LaneRule plain(String name) {
    return new LaneRule(name, 0, NO_MAX, Waiting.AUTO, Priority.NORMAL);
  }

  public LaneRule at(Priority other) {
    return other == priority ? this : new LaneRule(name, reserve, max, waiting, other);
  }
}
