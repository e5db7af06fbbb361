package io.governor.bench.app;

import java.util.Arrays;

/**
 * How long the application's requests take.
 *
 * @param queryMillis an order's query; with 0 it borrows no connection
 * @param outsideMillis what an order sleeps before it borrows
 * @param computeMillis an order's processor time
 * @param pageMillis what a page sleeps
 */
public record Work(int queryMillis, int outsideMillis, int computeMillis, int pageMillis) {
  public static final Work NONE = querying(0);

  public static Work querying(int millis) {
    return new Work(millis, 0, 0, 0);
  }

  public int reportMillis() {
    return Math.min(500, 50 * queryMillis); // Clients hang up after a second, whatever the sizes.
  }

  /** The request that makes the application work like this. */
  public String controlPath() {
    return "/control?work=%s,%s,%s,%s"
        .formatted(queryMillis, outsideMillis, computeMillis, pageMillis);
  }

  static Work parse(String text) {
    int[] millis = Arrays.stream(text.split(",", -1)).mapToInt(Integer::parseInt).toArray();
    return new Work(millis[0], millis[1], millis[2], millis[3]);
  }
}
