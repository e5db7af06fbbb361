package io.governor.server;

import io.governor.core.conf.Failures;
import io.governor.core.conf.Mode;
import io.governor.core.conf.Units;
import io.governor.core.pool.Pool;
import io.governor.runtime.Conf;
import io.governor.runtime.Host;
import io.governor.runtime.Node;
import io.governor.servlet.Installation;
import io.governor.tomcat.GovernedConnector;
import io.governor.tomcat.TomcatHost;
import io.governor.tomcat.budget.Budget;
import io.governor.tomcat.budget.Machine;
import io.governor.tomcat.budget.ServerBlock;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.LifecycleState;
import org.apache.catalina.core.StandardServer;
import org.apache.catalina.startup.Tomcat;
import org.apache.catalina.valves.rewrite.RewriteValve;
import org.apache.tomcat.util.modeler.Registry;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The launcher's Tomcat, with Governor in its connector. Closing it leaves no port open. */
final class Server implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Server.class);
  private static final Duration LONGEST_FILL = Duration.ofSeconds(2);

  private final Tomcat tomcat = new Tomcat();
  private final GovernedConnector connector = new GovernedConnector();
  private final Launch launch;
  private final Container container;
  private final URLClassLoader shared;
  private final Node node;
  private @Nullable BaseFolder base;
  private @Nullable CertificateWatch certificate;

  Server(Launch launch, URLClassLoader shared, boolean dryRun) {
    Registry.disableRegistry(); // An MBean for each processor makes a burst of connections slow.
    this.launch = launch;
    this.shared = shared;
    container = Container.read(launch.conf());
    Listener.read(launch.conf()).applyTo(connector);
    var host = new CheckingHost(launch, new TomcatHost(connector, Machine.current()));
    node = new Node(launch.source(), host, Map.of(), dryRun);
  }

  /** Starts every application, or fails. */
  void start() {
    node.openDefaultAdminPort();
    var governor = new Installation(node);
    connector.governBy(governor);
    base = BaseFolder.of(launch.name());
    tomcat.setBaseDir(base.path().toString());
    tomcat.enableNaming();
    container.applyTo(tomcat);
    var jndi = new Jndi((StandardServer) tomcat.getServer(), node);
    startApps(new Deployment(tomcat, governor, jndi, shared));
  }

  /** Opens the port, once the applications have started. */
  void open() throws InterruptedException {
    awaitPools();
    ServerBlock.of(launch.conf())
        .find("tls")
        .ifPresent(tls -> certificate = new CertificateWatch(tls, connector));
    try {
      tomcat.getService().addConnector(connector);
    } catch (IllegalArgumentException e) {
      throw new StartFailure(
          "Cannot serve on port %d: %s".formatted(connector.getPort(), Failures.rootMessage(e)), e);
    }
    node.setReady(true);
  }

  /** The budget, and then the URLs. */
  List<String> summary() {
    var lines = new ArrayList<>(Budget.derive(node.conf(), Machine.current()).lines());
    lines.addAll(DatabaseCheck.of(node.conf()));
    lines.addAll(RouteCheck.of(node.conf(), launch.apps()));
    if (node.conf().policy().mode() == Mode.DRY_RUN) {
      lines.add(
          "This is a dry run: refusals are counted and logged, and the requests let through.");
    }
    node.adminUrl().ifPresent(url -> lines.add("Dashboard " + url));
    lines.add("Base folder " + tomcat.getServer().getCatalinaBase());
    String url = Listener.urlOf(connector);
    launch.apps().forEach(app -> lines.add("Serving " + url + app.path() + "/ from " + app.war()));
    if (launch.apps().isEmpty()) {
      lines.add("Serving " + url + "/ with no apps");
    }
    return lines;
  }

  /** Stops taking requests, and lets those in flight finish. */
  void drain() throws InterruptedException {
    node.setReady(false);
    String timeout = Units.show(container.drainTimeout());
    LOG.info("Stopping: requests in flight have {} to finish", timeout);
    if (!connector.drain(container.drainTimeout())) {
      LOG.warn("Requests that still run after {} are cut off: see server.drain-timeout", timeout);
    }
  }

  @Override
  public void close() {
    node.setReady(false);
    if (certificate != null) {
      certificate.close();
    }
    if (base != null) {
      try {
        tomcat.stop();
        tomcat.destroy();
      } catch (LifecycleException e) {
        LOG.warn("Tomcat did not stop cleanly: {}", Failures.rootMessage(e));
      }
      base.close();
    }
    node.close();
  }

  /**
   * HikariCP opens one connection at a time, and pauses after each. Traffic that came before it was
   * done would find a small pool, and slow the rest of the work down further.
   */
  private void awaitPools() throws InterruptedException {
    long start = System.nanoTime();
    while (node.enforcement().pools().values().stream().anyMatch(Pool::isFilling)
        && System.nanoTime() - start < LONGEST_FILL.toNanos()) {
      Thread.sleep(10);
    }
  }

  private void startApps(Deployment deployment) {
    var contexts = new LinkedHashMap<App, Context>();
    launch.apps().forEach(app -> contexts.put(app, deployment.add(app)));
    try {
      tomcat.start();
    } catch (LifecycleException e) {
      String what =
          contexts.entrySet().stream()
              .filter(entry -> entry.getValue().getState() == LifecycleState.FAILED)
              .map(entry -> entry.getKey().war().toString())
              .findFirst()
              .orElse("Tomcat");
      throw new StartFailure(what + " failed to start: " + Failures.rootMessage(e), e);
    }
    contexts.forEach(
        (app, context) -> {
          String fault = Deployment.faultOf(context);
          if (fault != null) {
            throw new StartFailure(app.war() + " failed to start: " + fault, null);
          }
          if (Stream.of(context.getPipeline().getValves())
              .anyMatch(RewriteValve.class::isInstance)) {
            LOG.warn(
                "{} rewrites URLs, and routes match a URL as it was sent: give each public form its route",
                app.war());
          }
        });
  }

  /** Rejects an edit whole if the next start would fail on it. */
  private record CheckingHost(Launch launch, Host tomcat) implements Host {
    @Override
    public Fit fit(Conf conf) {
      try {
        launch.check(conf);
      } catch (StartFailure e) {
        throw conf.top().section("apps").mistake(String.valueOf(e.getMessage()));
      }
      return tomcat.fit(conf);
    }

    @Override
    public boolean needsRestartFor(String key) {
      return tomcat.needsRestartFor(key);
    }
  }
}
