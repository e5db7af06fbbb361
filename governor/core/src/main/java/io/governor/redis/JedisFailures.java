package io.governor.redis;

import io.governor.core.conf.Failures;

/** Words for an operator from Jedis's exceptions. */
final class JedisFailures {
  private JedisFailures() {}

  /** Jedis says only that it could not connect, and attaches the reason as suppressed. */
  static String of(Throwable failure) {
    Throwable[] suppressed = failure.getSuppressed();
    return suppressed.length > 0 ? of(suppressed[0]) : Failures.rootMessage(failure);
  }
}
