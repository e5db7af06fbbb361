package io.governor.spring;

import io.governor.runtime.Conf;
import io.governor.runtime.ConfSource;
import io.governor.runtime.Host;

/** How Governor is attached to the server: in its connectors, or as a filter. */
interface Integration {
  Host host();

  /** The conf, with the numbers added that the server's own settings fix. */
  default ConfSource complete(ConfSource source) {
    return source;
  }

  /** Logs how Governor runs, given the server's name and version. */
  void report(Conf conf, String server);

  /** Answers the requests that wait ahead of the filter. */
  default void dismissWaiting() {}
}
