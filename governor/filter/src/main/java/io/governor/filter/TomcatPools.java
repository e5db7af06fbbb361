package io.governor.filter;

import io.governor.core.pool.ConnectionSource;
import io.governor.runtime.Node;
import io.governor.servlet.PoolNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.naming.Context;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import javax.sql.DataSource;
import javax.sql.XADataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Puts Governor in front of the pools that Tomcat has made from the application's {@code
 * context.xml}. Tomcat makes them before the application starts, and keeps each in an entry of its
 * naming context, whose value this class exchanges. A Tomcat that keeps them otherwise is left as
 * it is, and so is every entry that Tomcat has not resolved yet, such as a link to a global pool.
 */
final class TomcatPools {
  private static final Logger LOG = LoggerFactory.getLogger(TomcatPools.class);

  private final List<Runnable> undo = new ArrayList<>();

  /** The calling thread must be the one that starts the application. */
  @SuppressWarnings("BanJNDI") // A fixed name in the container's own context.
  void governBy(Node node) {
    try {
      governThoseIn(InitialContext.doLookup("java:comp/env"), node);
    } catch (NamingException e) {
      LOG.debug("The application has no JNDI context, and so no declared pools", e);
    }
  }

  /** Tomcat closes whatever is bound once the application has stopped, so that must be its own. */
  void restore() {
    undo.forEach(Runnable::run);
  }

  private void governThoseIn(Context context, Node node) {
    if (new Getters("bindings").follow(context).orElse(null) instanceof Map<?, ?> entries) {
      entries.forEach((name, entry) -> govern(name.toString(), entry, node));
    }
  }

  private void govern(String jndiName, Object entry, Node node) {
    Object bound = new Getters("value").follow(entry).orElse(null);
    if (bound instanceof Context inner) {
      governThoseIn(inner, node);
    } else if (bound instanceof DataSource pool && !(bound instanceof XADataSource)) {
      ConnectionSource.of(pool)
          .ifPresent(
              source -> {
                Set<String> taken = node.conf().policy().bulkheads().keySet();
                String name = PoolNames.free(jndiName, taken::contains);
                setValue(entry, node.govern(name, source));
                undo.add(() -> setValue(entry, pool));
                LOG.info("Governing the pool {}, of {} connections", name, source.size());
              });
    }
  }

  private static void setValue(Object entry, Object value) {
    try {
      entry.getClass().getField("value").set(entry, value);
    } catch (ReflectiveOperationException e) {
      LOG.warn("This Tomcat does not let Governor stand in front of its pools", e);
    }
  }
}
