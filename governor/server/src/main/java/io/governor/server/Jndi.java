package io.governor.server;

import io.governor.core.pool.Pool;
import io.governor.runtime.Node;
import java.util.List;
import javax.naming.NamingException;
import javax.sql.DataSource;
import org.apache.catalina.Context;
import org.apache.catalina.Lifecycle;
import org.apache.catalina.core.StandardServer;
import org.apache.naming.ContextAccessController;
import org.apache.naming.factory.Constants;
import org.apache.tomcat.util.descriptor.web.ContextResource;
import org.apache.tomcat.util.descriptor.web.ContextResourceLink;

/** Puts governed pools into applications' JNDI: the conf's, and those that they declare. */
final class Jndi {
  /** The name under which Tomcat guards its global naming context. */
  private static final String GLOBAL_CONTEXT = "/";

  private final StandardServer server;
  private final Node node;
  private final List<Pool> fromConf;

  Jndi(StandardServer server, Node node) {
    this.server = server;
    this.node = node;
    fromConf = List.copyOf(node.enforcement().pools().values());
    server.addLifecycleListener(
        event -> {
          if (event.getType().equals(Lifecycle.CONFIGURE_START_EVENT)) {
            fromConf.forEach(this::bind);
          }
        });
  }

  /** Tomcat keeps the first entry of a name, so the conf's pool wins over context.xml's. */
  void serve(Context context) {
    fromConf.forEach(pool -> link(context, pool.rule().jndi(), pool));
    // By then the application has its class loader, and not yet its naming context.
    context.addLifecycleListener(
        event -> {
          if (event.getType().equals(Lifecycle.CONFIGURE_START_EVENT)) {
            governDeclared(context);
          }
        });
  }

  private void governDeclared(Context context) {
    List<DeclaredPool> all = ContainerView.above(context.getParentClassLoader()).declaredPools;
    for (ContextResource resource : context.getNamingResources().findResources()) {
      if (DeclaredPool.isOne(resource)) {
        var pool = new DeclaredPool(resource, node);
        all.add(pool);
        resource.setProperty(DeclaredPoolFactory.NUMBER, String.valueOf(all.indexOf(pool)));
        resource.setProperty(Constants.FACTORY, DeclaredPoolFactory.class.getName());
        resource.setCloseMethod(null); // Tomcat would close Governor's pool, and not the real one.
        context.addLifecycleListener(
            event -> {
              if (event.getType().equals(Lifecycle.CONFIGURE_STOP_EVENT)) {
                pool.close();
              }
            });
      }
    }
  }

  private static void link(Context context, String name, Pool pool) {
    var link = new ContextResourceLink();
    link.setName(name);
    link.setGlobal(pool.rule().name());
    link.setType(DataSource.class.getName());
    context.getNamingResources().addResourceLink(link);
  }

  @SuppressWarnings("BanJNDI") // Tomcat's context in memory, under names from the conf.
  private void bind(Pool pool) {
    ContextAccessController.setWritable(GLOBAL_CONTEXT, server.getNamingToken());
    try {
      server.getGlobalNamingContext().bind(pool.rule().name(), pool);
    } catch (NamingException e) {
      throw new StartFailure("cannot put the pools into JNDI: " + e.getMessage(), e);
    } finally {
      ContextAccessController.setReadOnly(GLOBAL_CONTEXT);
    }
  }
}
