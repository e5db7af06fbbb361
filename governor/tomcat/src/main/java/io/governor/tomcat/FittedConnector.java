package io.governor.tomcat;

import io.governor.tomcat.budget.Budget;
import io.governor.tomcat.connection.GovernedEndpoint;
import java.util.Set;
import org.apache.catalina.connector.Connector;

/**
 * One connector under a budget.
 *
 * @param written the attributes, such as {@code maxThreads}, that keep the value which they have
 */
record FittedConnector(
    Connector connector, GovernedProtocol protocol, Set<String> written, boolean sharesExecutor) {
  FittedConnector(Connector connector, GovernedProtocol protocol, Set<String> written) {
    this(connector, protocol, written, protocol.getExecutor() != null);
  }

  GovernedEndpoint endpoint() {
    return protocol.endpoint();
  }

  /**
   * The number of threads that the server's own settings fix; zero if the budget sets it, or if
   * there is no limit.
   */
  int ownThreads() {
    if (sharesExecutor) {
      return endpoint().mostThreads();
    }
    return written.contains("maxThreads") && !endpoint().getUseVirtualThreads()
        ? protocol.getMaxThreads()
        : 0;
  }

  void apply(Budget budget) {
    if (!written.contains("acceptCount")) {
      protocol.setAcceptCount(budget.acceptCount().value());
    }
    int connections =
        written.contains("maxConnections")
            ? protocol.getMaxConnections()
            : budget.maxConnections().value();
    // A client that waits to be accepted must find the new rules, or the old ones would drop it.
    endpoint().configure(budget.connections().within(connections));
    endpoint().resizeConnections(connections);
    int threads = budget.maxThreads().value();
    if (!sharesExecutor && !written.contains("maxThreads")) {
      // The executor throws if its least threads are ever above its most. Setting them also wakes
      // every idle thread, which then stays.
      if (threads < protocol.getMinSpareThreads()) {
        protocol.setMinSpareThreads(threads);
      }
      protocol.setMaxThreads(threads);
    }
    if (!written.contains("processorCache")) {
      // A processor is costly to make, and every parked request holds one.
      protocol.setProcessorCache(threads + budget.waiting().value());
    }
  }
}
