package io.governor.runtime;

import io.governor.core.admission.Gauge;
import io.governor.core.bulkhead.ThreadLimit;
import java.util.List;

/**
 * The server that Governor runs in. It turns a conf into numbers of threads and waiting requests.
 */
@FunctionalInterface
public interface Host {
  /** A host whose threads and connections Governor does not set, and where waiting blocks. */
  Host FOREIGN =
      conf ->
          new Fit(
              ThreadLimit.of(ThreadLimit.STOCK, Runtime.getRuntime().maxMemory()),
              conf.mostBlocked(),
              conf.mostBlocked(),
              List.of(),
              () -> {});

  /**
   * Works out what the conf means for this server, and changes nothing yet.
   *
   * @throws io.governor.core.conf.ConfException if it does not fit
   */
  Fit fit(Conf conf);

  /** Whether this host reads the key, such as {@code server.port}, only when it starts. */
  default boolean needsRestartFor(String key) {
    return false;
  }

  /**
   * A conf's numbers on this host.
   *
   * @param threads how many requests it can run at once
   * @param mostWaiting how many requests may wait at once
   * @param mostBlocked how many of those who wait may hold a thread
   * @param gauges the layers that lie ahead of Governor's own, for the status
   * @param apply puts the server's own numbers into effect
   */
  record Fit(
      ThreadLimit threads, int mostWaiting, int mostBlocked, List<Gauge> gauges, Runnable apply) {}
}
