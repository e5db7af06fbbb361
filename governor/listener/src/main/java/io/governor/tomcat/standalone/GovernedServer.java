package io.governor.tomcat.standalone;

import io.governor.filter.ContainerHost;
import io.governor.filter.Filters;
import io.governor.runtime.ConfSource;
import io.governor.runtime.Host;
import io.governor.runtime.Node;
import io.governor.servlet.Installation;
import io.governor.tomcat.TomcatHost;
import io.governor.tomcat.TomcatLine;
import io.governor.tomcat.budget.Machine;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.catalina.Context;
import org.apache.catalina.Lifecycle;
import org.apache.catalina.LifecycleEvent;
import org.apache.catalina.LifecycleListener;
import org.apache.catalina.Server;
import org.apache.catalina.core.FrameworkListener;
import org.apache.catalina.util.ServerInfo;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One Governor for all connectors, hosts and applications of a server, for as long as it lives. */
public final class GovernedServer extends FrameworkListener {
  private static final Logger LOG = LoggerFactory.getLogger(GovernedServer.class);

  private final ContainerHost container = new ContainerHost();
  private final Node node;
  private final Installation installation;
  private final DeclaredPools pools;
  private final List<String> leftToFilter;

  /** Null if this Tomcat's connectors cannot be governed at all. */
  private final @Nullable TomcatHost connectors;

  private GovernedServer(Server server) {
    Optional<String> obstacle = TomcatLine.obstacle();
    ConfSource conf = findConf(server);
    Host host = container;
    if (obstacle.isPresent()) {
      connectors = null;
      leftToFilter = List.of(obstacle.get());
    } else {
      var tomcat = new TomcatHost(Machine.current(), host);
      ServerXml xml = ServerXml.read();
      xml.forEachConnector(server, tomcat::adopt);
      conf = tomcat.withOwnThreads(conf, xml.placeOfConnectors());
      host = tomcat;
      connectors = tomcat;
      leftToFilter = tomcat.declined();
    }
    var awaited = PlaceholderPool.namedIn(conf);
    node = new Node(conf, host, awaited, /* dryRun= */ false);
    installation = container.install(node);
    pools = new DeclaredPools(node, awaited.keySet());
    if (connectors != null) {
      connectors.governBy(installation);
    }
    pools.governGlobalOnes(server);
  }

  /**
   * Reads the conf, and takes over the connectors of a server that is about to initialise.
   *
   * @throws io.governor.core.conf.ConfException if the conf is wrong
   */
  public static void install(Server server) {
    server.addLifecycleListener(new GovernedServer(server));
  }

  @Override
  public void lifecycleEvent(LifecycleEvent event) {
    super.lifecycleEvent(event);
    switch (event.getType()) {
      case Lifecycle.AFTER_START_EVENT -> {
        report();
        node.setReady(true);
      }
      case Lifecycle.BEFORE_STOP_EVENT -> {
        node.setReady(false);
        installation.blockingWaits().dismissWaiting();
        if (connectors != null) {
          connectors.dismissWaiting();
        }
      }
      case Lifecycle.BEFORE_DESTROY_EVENT -> node.close();
      default -> {}
    }
  }

  /**
   * Adds Governor's initializer at each start, since a context forgets it when it stops. It runs
   * before the application's initializers.
   */
  @Override
  protected LifecycleListener createLifecycleListener(Context context) {
    return event -> {
      if (event.getType().equals(Lifecycle.BEFORE_START_EVENT)) {
        context.addServletContainerInitializer(
            (classes, servletContext) -> {
              pools.governThoseOf(context);
              installation.announceIn(servletContext);
              Filters.addTo(servletContext, container);
            },
            null);
      }
    };
  }

  private void report() {
    LOG.info(
        "Governing by {}, with the pools {}",
        node.confStatus().file(),
        node.enforcement().pools().keySet());
    List<String> budget =
        connectors == null
            ? List.of()
            : connectors.describe(node.conf(), ServerInfo.getServerInfo());
    if (!budget.isEmpty()) {
      LOG.info(String.join(System.lineSeparator(), budget));
    }
    leftToFilter.forEach(
        because ->
            LOG.warn(
                "Governor runs as a filter, because {}. There it sets no connector budget, and a request that waits holds a thread.",
                because));
    pools.warnOfAbsentOnes();
    node.adminUrl().ifPresent(url -> LOG.info("The dashboard is at {}", url));
  }

  /** The one that the system property names, else the one beside server.xml, else the defaults. */
  private static ConfSource findConf(Server server) {
    String named = System.getProperty("governor.conf", "").strip();
    Path file =
        server.getCatalinaBase().toPath().resolve(named.isEmpty() ? "conf/governor.conf" : named);
    return named.isEmpty() && !Files.exists(file)
        ? ConfSource.text("", Path.of("the default conf"))
        : ConfSource.file(file);
  }
}
