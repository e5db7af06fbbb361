package io.governor.core.bulkhead;

/**
 * How many requests may run on threads at once, beside those of bulkheads with a written size.
 *
 * @param virtual the number that applies once requests are seen to run on virtual threads
 */
public record ThreadLimit(int platform, int virtual) {
  /** What stock Tomcat and Jetty run at once. */
  public static final int STOCK = 200;

  /** A running request keeps about this much heap in the server's buffers. */
  private static final int REQUEST_BYTES = 100 << 10;

  /** Virtual threads cost only heap, so their requests may have a quarter of it. */
  public static ThreadLimit of(int platform, long heapBytes) {
    return new ThreadLimit(platform, Math.max(platform, fitting(heapBytes)));
  }

  /** How many running requests fit in a quarter of the heap. */
  public static int fitting(long heapBytes) {
    return (int) Math.min(BulkheadRule.LARGEST, heapBytes / 4 / REQUEST_BYTES);
  }
}
