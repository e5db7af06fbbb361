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

  Work work() {
    return Work.querying(queryMillis);
  }

  Duration length() {
    return settle.plus(counted);
  }

  /** Requests a second if the pool did nothing but run queries. */
  double idealPerSecond() {
    return pool * 1000.0 / queryMillis;
  }

  Traffic traffic(String name, String path, double timesIdeal) {
    return Traffic.of(name, path, timesIdeal * idealPerSecond(), length());
  }

  Traffic orders(double timesIdeal) {
    return traffic("orders", "/order", timesIdeal);
  }
}
