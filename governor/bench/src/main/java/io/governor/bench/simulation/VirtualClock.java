package io.governor.bench.simulation;

import io.governor.core.time.ManualTime;

/** A simulation's time, in seconds from its start. */
final class VirtualClock extends ManualTime {
  VirtualClock() {
    super(0);
  }

  double seconds() {
    return nanos() / 1e9;
  }

  /** Runs the body after so many seconds, or at once if that is no time at all. */
  void sleep(double seconds, Runnable body) {
    if (seconds > 0) {
      after((long) Math.ceil(seconds * 1e9), body);
    } else {
      body.run();
    }
  }
}
