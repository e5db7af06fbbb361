package io.governor.spring;

import io.governor.runtime.Conf;
import io.governor.runtime.ConfSource;
import io.governor.runtime.Host;

/** Where in the server Governor stands. */
interface Integration {
  Host host();

  /** The conf, with what the server has settled. */
  default ConfSource complete(ConfSource source) {
    return source;
  }

  /** Tells the log, given the server's name and version. */
  void report(Conf conf, String server);

  /** Answers the requests that wait ahead of the filter. */
  default void dismissWaiting() {}
}
