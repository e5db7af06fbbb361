package io.governor.spring;

import io.governor.runtime.Conf;
import io.governor.runtime.Host;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Governor as a filter alone, and why. */
record FilterIntegration(String because, Host host) implements Integration {
  private static final Log LOG = LogFactory.getLog(FilterIntegration.class);

  @Override
  public void report(Conf conf, String server) {
    LOG.warn(
        "Governor runs as a filter, because %s. It sets no connector budget in %s, and a request that waits holds a thread."
            .formatted(because, server));
  }
}
