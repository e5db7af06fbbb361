package io.governor.server;

import io.governor.core.conf.Failures;
import io.governor.core.conf.Mode;
import io.governor.filter.Installation;
import io.governor.runtime.Node;
import io.governor.tomcat.Budget;
import io.governor.tomcat.GovernedConnector;
import io.governor.tomcat.Machine;
import io.governor.tomcat.ServerBlock;
import io.governor.tomcat.TomcatHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.startup.ExpandWar;
import org.apache.catalina.startup.Tomcat;
import org.apache.catalina.valves.AccessLogValve;
import org.apache.catalina.valves.ErrorReportValve;
import org.apache.tomcat.util.modeler.Registry;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The launcher's Tomcat, with Governor in its connector. Closing it leaves no port open. */
final class Server implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Server.class);

  private final Tomcat tomcat = new Tomcat();
  private final GovernedConnector connector = new GovernedConnector();
  private final Launch launch;
  private final ClassLoader shared;
  private final Path work;
  private final Node node;
  private boolean closed;

  Server(Launch launch, ClassLoader shared, boolean dryRun) {
    this.launch = launch;
    this.shared = shared;
    Listener.read(launch.conf()).applyTo(connector);
    node =
        new Node(launch.source(), new TomcatHost(connector, Machine.current()), Map.of(), dryRun);
    try {
      work = Files.createTempDirectory("governor");
      Files.createDirectory(work.resolve("webapps"));
    } catch (IOException e) {
      node.close();
      throw new StartFailure("cannot make a work folder: " + e.getMessage(), e);
    }
  }

  /** Starts every application, or fails. */
  void start() {
    Registry.disableRegistry(); // An MBean for each processor makes a burst of connections slow.
    node.openDefaultAdminPort();
    var governor = new Installation(node);
    connector.governBy(governor);
    tomcat.setBaseDir(work.toString());
    tomcat.setConnector(connector);
    var errors = new ErrorReportValve();
    errors.setShowReport(false);
    errors.setShowServerInfo(false);
    tomcat.getHost().getPipeline().addValve(errors);
    ServerBlock.of(launch.conf()).find("access-log").ifPresent(file -> logAccessTo(file.path()));
    var deployment = new Deployment(tomcat, governor, shared);
    var contexts = new LinkedHashMap<App, Context>();
    launch.apps().forEach(app -> contexts.put(app, deployment.add(app)));
    try {
      tomcat.start();
    } catch (LifecycleException e) {
      throw new StartFailure(
          "Failed to start on port %d: %s".formatted(connector.getPort(), Failures.rootMessage(e)),
          e);
    }
    contexts.forEach(
        (app, context) -> {
          if (!context.getState().isAvailable()) {
            throw new StartFailure(app.war() + " failed to start; its error is above.", null);
          }
        });
    node.setReady(true);
  }

  /** The budget, and then the URLs. */
  List<String> summary() {
    var lines = new ArrayList<>(Budget.derive(node.conf(), Machine.current()).lines());
    lines.addAll(DatabaseCheck.of(node.conf()));
    if (node.conf().policy().mode() == Mode.DRY_RUN) {
      lines.add(
          "This is a dry run: refusals are counted and logged, and the requests let through.");
    }
    node.adminUrl().ifPresent(url -> lines.add("Dashboard " + url));
    String base = connector.getScheme() + "://localhost:" + connector.getLocalPort();
    launch.apps().forEach(app -> lines.add("Serving " + base + app.path() + "/ from " + app.war()));
    if (launch.apps().isEmpty()) {
      lines.add("Serving " + base + "/ with no apps");
    }
    return lines;
  }

  void await() {
    tomcat.getServer().await();
  }

  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    node.setReady(false);
    connector.dismissWaiting();
    try {
      tomcat.stop();
      tomcat.destroy();
    } catch (LifecycleException e) {
      LOG.warn("Tomcat did not stop cleanly: {}", Failures.rootMessage(e));
    }
    node.close();
    ExpandWar.delete(work.toFile());
  }

  private void logAccessTo(Path file) {
    var log = new AccessLogValve();
    log.setDirectory(String.valueOf(file.getParent()));
    log.setPrefix(file.getFileName().toString());
    log.setRotatable(false);
    log.setCheckExists(true); // For logrotate, which moves the file away.
    log.setPattern("combined");
    tomcat.getEngine().getPipeline().addValve(log);
  }
}
