package io.governor.tomcat.standalone;

import io.governor.core.pool.ConnectionSource;
import io.governor.core.pool.Pool;
import io.governor.runtime.Node;
import io.governor.servlet.PoolNames;
import io.governor.tomcat.PoolResources;
import java.util.ArrayList;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import javax.sql.DataSource;
import org.apache.catalina.Context;
import org.apache.catalina.Lifecycle;
import org.apache.catalina.LifecycleEvent;
import org.apache.catalina.LifecycleListener;
import org.apache.catalina.Server;
import org.apache.catalina.core.NamingContextListener;
import org.apache.catalina.core.StandardContext;
import org.apache.catalina.deploy.NamingResourcesImpl;
import org.apache.tomcat.util.descriptor.web.ContextResource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Puts Governor in front of the pools of {@code GlobalNamingResources} and {@code context.xml}.
 * Tomcat makes each pool, shows it over JMX and closes it, as it always does. Only while its owner
 * runs is the name bound to Governor's pool instead. Thread-safe.
 */
final class DeclaredPools {
  private static final Logger LOG = LoggerFactory.getLogger(DeclaredPools.class);

  private final Node node;

  /** The names that now have a {@link PlaceholderPool}. */
  private final Set<String> placeholders;

  DeclaredPools(Node node, Set<String> awaited) {
    this.node = node;
    placeholders = new TreeSet<>(awaited);
  }

  void governGlobalOnes(Server server) {
    NamingResourcesImpl resources = server.getGlobalNamingResources();
    once(
        resources,
        Lifecycle.AFTER_START_EVENT,
        () -> {
          if (server.getGlobalNamingContext() != null) { // Tomcat may run with -nonaming.
            govern(
                resources,
                new Bindings(server.getGlobalNamingContext(), "/", server.getNamingToken()));
          }
        });
  }

  /**
   * Governs an application's pools, and binds the conf's pools for it. Call this after Tomcat has
   * bound the application's JNDI names, and before any is looked up.
   */
  void governThoseOf(Context context) {
    NamingContextListener naming =
        context instanceof StandardContext standard ? standard.getNamingContextListener() : null;
    if (naming == null || naming.getEnvContext() == null) {
      return;
    }
    var bindings = new Bindings(naming.getEnvContext(), naming.getName(), context.getNamingToken());
    for (Pool pool : node.enforcement().pools().values()) {
      if (pool.rule().connection() != null) {
        bindings.replace(pool.rule().jndi(), pool);
      }
    }
    govern(context.getNamingResources(), bindings);
  }

  synchronized void warnOfAbsentOnes() {
    placeholders.forEach(
        name ->
            LOG.warn(
                "The conf names {}, which is no bulkhead, and no pool of a running application. It bounds nothing until a Resource such as jdbc/{} is declared.",
                name,
                name));
  }

  private void govern(NamingResourcesImpl resources, Bindings bindings) {
    var taken = new ArrayList<Pool>();
    once(
        resources,
        Lifecycle.BEFORE_STOP_EVENT,
        () -> {
          bindings.restore();
          taken.forEach(this::release);
        });
    for (ContextResource resource : resources.findResources()) {
      if (PoolResources.declaresPool(resource)
          && bindings.find(resource.getName()) instanceof DataSource declared
          && !(declared instanceof Pool)) {
        Optional<ConnectionSource> source = PoolResources.sourceOf(resource.getName(), declared);
        if (source.isPresent()) {
          Pool pool = take(resource.getName(), source.get());
          taken.add(pool);
          bindings.replace(resource.getName(), pool);
        }
      }
    }
  }

  private synchronized Pool take(String jndiName, ConnectionSource source) {
    Set<String> inUse = node.conf().policy().bulkheads().keySet();
    String name =
        PoolNames.free(jndiName, each -> inUse.contains(each) && !placeholders.contains(each));
    Pool pool = node.govern(name, source);
    placeholders.remove(name);
    return pool;
  }

  /**
   * Drops the reference to the real pool, so that its application's class loader can be collected.
   */
  private synchronized void release(Pool pool) {
    String name = pool.rule().name();
    node.govern(name, new PlaceholderPool(name, pool.rule().size()));
    placeholders.add(name);
  }

  private static void once(Lifecycle source, String type, Runnable action) {
    source.addLifecycleListener(
        new LifecycleListener() {
          @Override
          public void lifecycleEvent(LifecycleEvent event) {
            if (event.getType().equals(type)) {
              source.removeLifecycleListener(this);
              action.run();
            }
          }
        });
  }
}
