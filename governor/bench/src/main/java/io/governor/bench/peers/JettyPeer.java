package io.governor.bench.peers;

import io.governor.bench.app.HikariPools;
import io.governor.bench.app.Queries;
import io.governor.bench.app.ShopServlet;
import jakarta.servlet.ServletContainerInitializer;
import java.time.Duration;
import java.util.ServiceLoader;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.ee11.servlet.ServletHolder;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.QoSHandler;

/**
 * Runs the application on Jetty: behind its {@code QoSHandler}, or else with Jetty's defaults and
 * whatever installs itself from the class path. Arguments: peer, port, pool.
 */
public final class JettyPeer {
  private JettyPeer() {}

  public static void main(String[] arguments) throws Exception {
    var server = new Server();
    var connector = new ServerConnector(server);
    connector.setHost("127.0.0.1");
    connector.setPort(Integer.parseInt(arguments[1]));
    server.addConnector(connector);

    var webapp = new ServletContextHandler();
    var shop = new ServletHolder(new ShopServlet(new Queries(HikariPools.fromSystemProperties())));
    for (String path : ShopServlet.paths()) {
      webapp.addServlet(shop, path);
    }

    if (arguments[0].equals("jetty-qos")) {
      connector.setAcceptQueueSize(4096);
      server.setHandler(limited(webapp, Integer.parseInt(arguments[2])));
    } else {
      ServiceLoader.load(ServletContainerInitializer.class)
          .forEach(webapp::addServletContainerInitializer);
      server.setHandler(webapp);
    }
    server.start();
    server.join();
  }

  private static QoSHandler limited(ServletContextHandler webapp, int pool) {
    var limit = new QoSHandler(webapp);
    // A tenth more permits than connections keeps the pool busy.
    limit.setMaxRequestCount(pool + pool / 10);
    limit.setMaxSuspend(Duration.ofMillis(500));
    return limit;
  }
}
