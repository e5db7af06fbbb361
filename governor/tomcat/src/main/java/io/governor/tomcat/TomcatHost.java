package io.governor.tomcat;

import io.governor.core.admission.Gauge;
import io.governor.core.conf.Origin;
import io.governor.core.conf.Overrides;
import io.governor.runtime.Conf;
import io.governor.runtime.ConfSource;
import io.governor.runtime.Host;
import io.governor.servlet.Installation;
import io.governor.tomcat.budget.Budget;
import io.governor.tomcat.budget.BudgetEntry;
import io.governor.tomcat.budget.Machine;
import io.governor.tomcat.budget.ServerBlock;
import io.governor.tomcat.connection.GovernedEndpoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.ToLongFunction;
import org.apache.catalina.LifecycleState;
import org.apache.catalina.connector.Connector;
import org.apache.coyote.http11.Http11NioProtocol;

/**
 * Fits each conf to a Tomcat's governed connectors, at the start and on every reload. Thread-safe.
 *
 * <p>In a Tomcat that Governor has not made: ask {@link TomcatLine#obstacle}, {@link #adopt} each
 * connector, start a node on this host, and call {@link #governBy}, all before Tomcat initialises.
 */
public final class TomcatHost implements Host {
  private final List<FittedConnector> connectors = new CopyOnWriteArrayList<>();
  private final List<String> declined = new CopyOnWriteArrayList<>();
  private final Machine machine;
  private final Host underFilter;

  /** For the launcher's {@link GovernedConnector}. */
  public TomcatHost(Connector governed, Machine machine) {
    this(machine, FOREIGN);
    connectors.add(
        new FittedConnector(governed, (GovernedProtocol) governed.getProtocolHandler(), Set.of()));
  }

  /** If no connector can be adopted, {@code underFilter} fits the conf in this host's place. */
  public TomcatHost(Machine machine, Host underFilter) {
    this.machine = machine;
    this.underFilter = underFilter;
  }

  /**
   * Takes a connector over if it can be. Else its requests meet Governor at the filter.
   *
   * @param written the attributes, such as {@code maxThreads}, that are to keep their values
   */
  public void adopt(Connector connector, Set<String> written) {
    String protocolName = connector.getProtocolHandlerClassName();
    if (!protocolName.equals(Http11NioProtocol.class.getName())) {
      decline(connector, "its protocol is " + protocolName);
    } else if (connector.getState() != LifecycleState.NEW) {
      decline(connector, "it has been initialised already");
    } else {
      try {
        GovernedProtocol protocol = ProtocolSwap.in(connector);
        if (!written.contains("maxKeepAliveRequests")) {
          protocol.keepConnectionsAlive();
        }
        connectors.add(new FittedConnector(connector, protocol, written));
      } catch (ReflectiveOperationException | RuntimeException e) {
        decline(connector, "Tomcat has changed what Governor relies on: " + e);
      }
    }
  }

  /**
   * The conf, with the threads that the connectors have if the budget can set none of them. It
   * takes the largest connector's, so that a small one for the operators holds no other back.
   *
   * @param place where those threads are set, for messages
   */
  public ConfSource withOwnThreads(ConfSource source, Origin place) {
    return new ConfSource(
        source.file(),
        source
            .reader()
            .andThen(
                whole ->
                    setsThreads()
                        ? whole
                        : Overrides.one(whole, "server.max-threads", mostOwnThreads(), place)));
  }

  /** Whether the budget has a say in the threads of some connector. */
  public boolean setsThreads() {
    return connectors.isEmpty() || connectors.stream().anyMatch(fitted -> fitted.ownThreads() == 0);
  }

  /** Says who decides in the adopted connectors. */
  public void governBy(Installation installation) {
    connectors.forEach(fitted -> fitted.protocol().governBy(installation, fitted.connector()));
    installation.node().fit().apply().run(); // The node may be older than the connectors.
  }

  /** Answers every parked request with 503, and lets no more wait, as when the server stops. */
  public void dismissWaiting() {
    connectors.forEach(fitted -> fitted.protocol().adapter().dismissWaiting());
  }

  /** The budget, for the log; nothing if no connector is adopted. */
  public List<String> describe(Conf conf, String server) {
    var lines = new ArrayList<String>();
    if (!connectors.isEmpty()) {
      lines.add("Governor runs in the connector of " + server + ":");
      lines.addAll(Budget.derive(conf, machine).lines());
    }
    return lines;
  }

  /** For each connector that is left to the filter, a clause that says why. */
  public List<String> declined() {
    return List.copyOf(declined);
  }

  @Override
  public Fit fit(Conf conf) {
    if (connectors.isEmpty() && !declined.isEmpty()) {
      return underFilter.fit(conf);
    }
    Budget budget = Budget.derive(conf, machine);
    List<Gauge> gauges =
        List.of(
            ofSockets("connections", GovernedEndpoint::openConnections, budget.maxConnections()),
            ofExecutors("backlog", GovernedEndpoint::backlog, budget.maxConnections()),
            ofExecutors("threads", GovernedEndpoint::busyThreads, budget.maxThreads()),
            ofSockets(
                "uploads",
                GovernedEndpoint::runningUploads,
                budget.connections().uploadsInWords()));
    return new Fit(
        budget.sharedThreads(),
        budget.waiting().value(),
        budget.mostBlocked(),
        gauges,
        () -> connectors.forEach(fitted -> fitted.apply(budget)));
  }

  @Override
  public boolean needsRestartFor(String key) {
    return key.equals("apps") || ServerBlock.needsRestartFor(key);
  }

  private void decline(Connector connector, String why) {
    declined.add(
        "the connector on port %d cannot be governed: %s"
            .formatted(connector.getPortWithOffset(), why));
  }

  private int mostOwnThreads() {
    return connectors.stream().mapToInt(FittedConnector::ownThreads).max().orElseThrow();
  }

  private Gauge ofSockets(String name, ToLongFunction<GovernedEndpoint> used, BudgetEntry budget) {
    return new Gauge(
        name,
        () -> connectors.stream().map(FittedConnector::endpoint).mapToLong(used).sum(),
        budget.value(),
        budget.origin());
  }

  /** Connectors may share an executor, so the fullest one stands for all. */
  private Gauge ofExecutors(
      String name, ToLongFunction<GovernedEndpoint> used, BudgetEntry budget) {
    return new Gauge(
        name,
        () -> connectors.stream().map(FittedConnector::endpoint).mapToLong(used).max().orElse(0),
        budget.value(),
        budget.origin());
  }
}
