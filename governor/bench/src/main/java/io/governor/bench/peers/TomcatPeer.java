package io.governor.bench.peers;

import com.netflix.concurrency.limits.limit.Gradient2Limit;
import com.netflix.concurrency.limits.limit.VegasLimit;
import com.zaxxer.hikari.HikariJNDIFactory;
import io.governor.bench.app.HikariPools;
import jakarta.servlet.Filter;
import java.time.Duration;
import java.util.Optional;
import java.util.Properties;
import javax.sql.DataSource;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.filters.RateLimitFilter;
import org.apache.catalina.servlets.DefaultServlet;
import org.apache.catalina.startup.Tomcat;
import org.apache.tomcat.util.descriptor.web.ContextResource;
import org.apache.tomcat.util.descriptor.web.FilterDef;
import org.apache.tomcat.util.descriptor.web.FilterMap;
import org.apache.tomcat.util.scan.StandardJarScanner;

/** Runs a webapp on Tomcat behind a peer's filter. Arguments: peer, port, pool, webapp folder. */
public final class TomcatPeer {
  private TomcatPeer() {}

  public static void main(String[] arguments) throws LifecycleException {
    String peer = arguments[0];
    var tomcat = new Tomcat();
    tomcat.setPort(Integer.parseInt(arguments[1]));
    Connector connector = tomcat.getConnector();
    connector.setThrowOnFailure(true);
    connector.setProperty("address", "127.0.0.1");
    connector.setProperty("maxKeepAliveRequests", "-1");
    if (!peer.equals("stock")) {
      connector.setProperty("acceptCount", "4096");
    }
    tomcat.enableNaming();
    tomcat.setAddDefaultWebXmlToWebapp(false);
    Context webapp = tomcat.addWebapp("", arguments[3]);
    Tomcat.addServlet(webapp, "default", new DefaultServlet()).addMapping("/");
    ((StandardJarScanner) webapp.getJarScanner()).setScanClassPath(false);
    webapp.getNamingResources().addResource(pool());
    filterOf(peer, Integer.parseInt(arguments[2])).ifPresent(filter -> guard(webapp, filter));
    tomcat.start();
    if (!webapp.getState().isAvailable()) {
      System.exit(1);
    }
    tomcat.getServer().await();
  }

  private static Optional<FilterDef> filterOf(String peer, int pool) {
    return switch (peer) {
      case "stock", "filter", "filter-503" -> Optional.empty();
      case "rate-limit-filter" -> Optional.of(tomcatsOwnLimit());
      default -> Optional.of(define(guardOf(peer, pool).asFilter()));
    };
  }

  private static Guard guardOf(String peer, int pool) {
    return switch (peer) {
      case "semaphore" -> Guard.semaphore(pool);
      case "resilience4j" -> Guard.resilience4j(pool, Duration.ZERO);
      case "resilience4j-wait" -> Guard.resilience4j(pool, Duration.ofMillis(500));
      case "sentinel" -> Guard.sentinel(pool);
      case "gradient2" -> Guard.netflix(Gradient2Limit.newDefault());
      case "vegas" -> Guard.netflix(VegasLimit.newDefault());
      case "by-hand" -> Guard.byHand(pool);
      case "bucket4j-filter" -> Guard.bucket4j(10, Duration.ofHours(1));
      default -> throw new IllegalArgumentException("no such peer: " + peer);
    };
  }

  private static FilterDef tomcatsOwnLimit() {
    FilterDef definition = define(new RateLimitFilter());
    definition.addInitParameter("bucketRequests", "10");
    definition.addInitParameter("bucketDuration", "3600");
    return definition;
  }

  private static FilterDef define(Filter filter) {
    var definition = new FilterDef();
    definition.setFilterName("peer");
    definition.setFilter(filter);
    definition.setAsyncSupported("true");
    return definition;
  }

  private static void guard(Context webapp, FilterDef filter) {
    var everything = new FilterMap();
    everything.setFilterName(filter.getFilterName());
    everything.addURLPattern("/*");
    webapp.addFilterDef(filter);
    webapp.addFilterMap(everything);
  }

  private static ContextResource pool() {
    var resource = new ContextResource();
    resource.setName("jdbc/main");
    resource.setType(DataSource.class.getName());
    resource.setProperty("factory", HikariJNDIFactory.class.getName());
    Properties settings = HikariPools.settings();
    settings.stringPropertyNames().forEach(name -> resource.setProperty(name, settings.get(name)));
    return resource;
  }
}
