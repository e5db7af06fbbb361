package io.governor.spring;

import java.util.List;

/** Where in the server Governor stands. */
@FunctionalInterface
interface Foothold {
  Foothold FILTER =
      server ->
          List.of(
              asFilter(
                  "the server is %s, and its connector needs Spring Boot 4's embedded Tomcat, %s"
                      .formatted(server, KnownTomcat.RANGE)));

  /** Lines for the log, given the server's name and version. */
  List<String> describe(String server);

  /** Answers the requests that wait ahead of the filter. */
  default void dismissWaiting() {}

  static String asFilter(String because) {
    return "Governor runs as a filter, because %s. It sets no connector budget, and a request that waits holds a thread."
        .formatted(because);
  }
}
