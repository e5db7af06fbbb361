package io.governor.tomcat;

import io.governor.core.admission.Gauge;
import io.governor.runtime.Conf;
import io.governor.runtime.Host;
import java.util.List;
import java.util.function.LongSupplier;

/** Fits each conf to a governed connector, at the start and on every reload. */
public final class TomcatHost implements Host {
  private final GovernedProtocol protocol;
  private final Machine machine;

  public TomcatHost(GovernedConnector connector, Machine machine) {
    this.protocol = connector.protocol();
    this.machine = machine;
  }

  @Override
  public Fit fit(Conf conf) {
    Budget budget = Budget.derive(conf, machine);
    GovernedEndpoint endpoint = protocol.endpoint();
    ConnectionRules rules = budget.connections();
    List<Gauge> gauges =
        List.of(
            gauge("connections", endpoint::openConnections, budget.maxConnections()),
            gauge("backlog", endpoint::backlog, budget.maxConnections()),
            gauge("threads", endpoint::busyThreads, budget.maxThreads()),
            gauge("uploads", endpoint.uploads()::taken, rules.uploadsInWords()));
    return new Fit(
        budget.sharedThreads(),
        budget.waiting().value(),
        budget.mostBlocked(),
        gauges,
        () -> apply(budget));
  }

  @Override
  public boolean needsRestartFor(String key) {
    return key.equals("apps") || ServerBlock.needsRestartFor(key);
  }

  private void apply(Budget budget) {
    int threads = budget.maxThreads().value();
    protocol.endpoint().layer().configure(budget.connections());
    protocol.setAcceptCount(budget.acceptCount().value());
    protocol.endpoint().resizeConnections(budget.maxConnections().value());
    // The executor throws if its least threads are ever above its most. Setting them also wakes
    // every idle thread, which then stays.
    if (threads < protocol.getMinSpareThreads()) {
      protocol.setMinSpareThreads(threads);
    }
    protocol.setMaxThreads(threads);
    // A processor is dear to make, and every parked request holds one.
    protocol.setProcessorCache(threads + budget.waiting().value());
  }

  private static Gauge gauge(String name, LongSupplier used, Allotment budget) {
    return new Gauge(name, used, budget.value(), budget.origin());
  }
}
