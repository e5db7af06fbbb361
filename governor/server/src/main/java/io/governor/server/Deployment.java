package io.governor.server;

import io.governor.core.pool.Pool;
import io.governor.filter.Installation;
import java.util.Collection;
import javax.naming.NamingException;
import javax.sql.DataSource;
import org.apache.catalina.Lifecycle;
import org.apache.catalina.core.StandardContext;
import org.apache.catalina.core.StandardServer;
import org.apache.catalina.startup.Tomcat;
import org.apache.naming.ContextAccessController;
import org.apache.tomcat.util.descriptor.web.ApplicationParameter;
import org.apache.tomcat.util.descriptor.web.ContextResourceLink;
import org.apache.tomcat.util.scan.StandardJarScanner;

/** Puts applications into a Tomcat, governed, and with the conf's pools in their JNDI. */
final class Deployment {
  /** The name under which Tomcat guards its global naming context. */
  private static final String GLOBAL_CONTEXT = "/";

  private final Tomcat tomcat;
  private final Installation governor;
  private final ClassLoader shared;
  private final Collection<Pool> pools;

  Deployment(Tomcat tomcat, Installation governor, ClassLoader shared) {
    this.tomcat = tomcat;
    this.governor = governor;
    this.shared = shared;
    pools = governor.node().layers().pools().values();
    tomcat.enableNaming();
    tomcat
        .getServer()
        .addLifecycleListener(
            event -> {
              if (event.getType().equals(Lifecycle.CONFIGURE_START_EVENT)) {
                bindPools((StandardServer) event.getLifecycle());
              }
            });
  }

  StandardContext add(App app) {
    var context = (StandardContext) tomcat.addWebapp(app.path(), app.war().toString());
    context.setParentClassLoader(shared);
    context.setFailCtxIfServletStartFails(true);
    var scanner = (StandardJarScanner) context.getJarScanner();
    scanner.setScanClassPath(false);
    app.parameters()
        .forEach(
            (name, value) -> {
              var parameter = new ApplicationParameter();
              parameter.setName(name);
              parameter.setValue(value);
              parameter.setOverride(false); // The conf wins over web.xml.
              context.addApplicationParameter(parameter);
            });
    for (Pool pool : pools) {
      var link = new ContextResourceLink();
      link.setName(pool.rule().jndi());
      link.setGlobal(pool.rule().name());
      link.setType(DataSource.class.getName());
      context.getNamingResources().addResourceLink(link);
    }
    context.addServletContainerInitializer(
        (classes, servletContext) -> {
          governor.announceIn(servletContext);
          governor.addFiltersTo(servletContext);
        },
        null);
    return context;
  }

  @SuppressWarnings("BanJNDI") // Tomcat's context in memory, under names from the conf.
  private void bindPools(StandardServer server) {
    ContextAccessController.setWritable(GLOBAL_CONTEXT, server.getNamingToken());
    try {
      for (Pool pool : pools) {
        server.getGlobalNamingContext().bind(pool.rule().name(), pool);
      }
    } catch (NamingException e) {
      throw new StartFailure("cannot put the pools into JNDI: " + e.getMessage(), e);
    } finally {
      ContextAccessController.setReadOnly(GLOBAL_CONTEXT);
    }
  }
}
