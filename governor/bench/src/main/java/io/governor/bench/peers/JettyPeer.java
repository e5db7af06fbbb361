package io.governor.bench.peers;

import io.governor.bench.app.HikariPools;
import io.governor.bench.app.Queries;
import io.governor.bench.app.ShopServlet;
import java.time.Duration;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.ee11.servlet.ServletHolder;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.QoSHandler;

/** Runs the application on Jetty behind its {@code QoSHandler}. Arguments: port, pool. */
public final class JettyPeer {
  private JettyPeer() {}

  public static void main(String[] arguments) throws Exception {
    var server = new Server();
    var connector = new ServerConnector(server);
    connector.setHost("127.0.0.1");
    connector.setPort(Integer.parseInt(arguments[0]));
    connector.setAcceptQueueSize(4096);
    server.addConnector(connector);

    var webapp = new ServletContextHandler();
    var shop = new ServletHolder(new ShopServlet(new Queries(HikariPools.fromSystemProperties())));
    for (String path : ShopServlet.paths()) {
      webapp.addServlet(shop, path);
    }

    // A tenth more permits than connections keeps the pool busy.
    int pool = Integer.parseInt(arguments[1]);
    var limit = new QoSHandler(webapp);
    limit.setMaxRequestCount(pool + pool / 10);
    limit.setMaxSuspend(Duration.ofMillis(500));
    server.setHandler(limit);
    server.start();
    server.join();
  }
}
