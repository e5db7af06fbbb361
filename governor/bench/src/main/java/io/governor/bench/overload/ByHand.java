package io.governor.bench.overload;

/**
 * Confs that hold a sick route to a number. Its requests wait just long enough to keep the permits
 * busy, so that what these confs serve does not rest on how Governor sizes a queue.
 */
final class ByHand {
  private ByHand() {}

  /** The sick route gets at most so much of the pool, which the healthy one uses too. */
  static String partOfPool(String sick, int max, String healthy) {
    return partOfPool(sick, max)
        + "routes += { match = \"%s\", bulkhead = main }".formatted(healthy);
  }

  static String partOfPool(String sick, int max) {
    return """
        routes = [{ match = "%s", bulkhead = main, max = %s, wait = 100ms }]
        """
        .formatted(sick, max);
  }

  /** The sick route, which needs no connection, gets a bulkhead of its own. */
  static String ownBulkhead(String sick, int max) {
    return """
        bulkheads.sick { max = %s, wait = 100ms }
        routes = [{ match = "%s", bulkhead = sick }, { match = "/order", bulkhead = main }]
        """
        .formatted(max, sick);
  }
}
