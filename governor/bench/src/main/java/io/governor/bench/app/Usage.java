package io.governor.bench.app;

/**
 * The application's use of its database.
 *
 * @param heldNanos how long connections were held, all added up
 * @param running the requests that are working through their {@link Steps} now
 */
public record Usage(long queries, long heldNanos, int running) {
  public Usage since(Usage earlier) {
    return new Usage(queries - earlier.queries, heldNanos - earlier.heldNanos, running);
  }

  public static Usage parse(String text) {
    String[] numbers = text.split(",", -1);
    return new Usage(
        Long.parseLong(numbers[0]), Long.parseLong(numbers[1]), Integer.parseInt(numbers[2]));
  }

  String format() {
    return queries + "," + heldNanos + "," + running;
  }
}
