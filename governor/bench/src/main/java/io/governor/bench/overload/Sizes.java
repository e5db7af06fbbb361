package io.governor.bench.overload;

import io.governor.bench.app.Work;
import io.governor.bench.load.Traffic;
import java.time.Duration;

/**
 * The application's size and a run's timing. Scenarios give their rates as multiples of what the
 * pool could do at best, so they ask the same of any size.
 *
 * @param warm calm traffic before the scenario
 * @param settle the start of the scenario, which is not counted
 * @param counted the rest of it
 */
record Sizes(int pool, int queryMillis, Duration warm, Duration settle, Duration counted) {
  static final double CALM = 0.65;
  static final double SURGE = 5;
  static final int PROCESSORS = Runtime.getRuntime().availableProcessors();

  /** How many times larger the pool is where it is too large for its database. */
  static final int BIG_POOL = 4;

  Work work() {
    return Work.querying(queryMillis);
  }

  Duration length() {
    return settle.plus(counted);
  }

  /** Requests a second if the pool did nothing but run queries. */
  double idealPerSecond() {
    return idealPerSecond(queryMillis);
  }

  /** The same for queries of another length. */
  double idealPerSecond(int millis) {
    return pool * 1000.0 / millis;
  }

  int partOfPool(double share) {
    return (int) Math.max(1, Math.round(share * pool));
  }

  /** For work that has nothing to do with the pool, and so does not follow its size. */
  Traffic atRate(String name, String path, double perSecond) {
    return Traffic.of(name, path, perSecond, length());
  }

  /** Light pages, which take 5 ms and make no query. */
  Traffic pages(double perSecond) {
    return atRate("pages", "/page?sleep=5", perSecond);
  }

  Traffic traffic(String name, String path, double timesIdeal) {
    return atRate(name, path, timesIdeal * idealPerSecond());
  }

  Traffic orders(double timesIdeal) {
    return traffic("orders", "/order", timesIdeal);
  }
}
