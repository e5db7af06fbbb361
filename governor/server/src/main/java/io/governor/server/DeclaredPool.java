package io.governor.server;

import io.governor.core.conf.Failures;
import io.governor.core.pool.ConnectionSource;
import io.governor.runtime.Node;
import io.governor.servlet.PoolNames;
import io.governor.tomcat.PoolResources;
import java.util.Optional;
import java.util.stream.Stream;
import javax.naming.spi.ObjectFactory;
import org.apache.naming.factory.Constants;
import org.apache.tomcat.util.descriptor.web.ContextResource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A {@code DataSource} resource of a {@code context.xml}. Its own factory makes it, as on stock
 * Tomcat, and the application gets Governor's pool in front of it. Thread-safe.
 */
final class DeclaredPool {
  private static final Logger LOG = LoggerFactory.getLogger(DeclaredPool.class);

  private final Node node;
  private final String jndiName;
  private final String factory;
  private final @Nullable String driver;
  private final @Nullable String closeMethod;
  private @Nullable String name;
  private @Nullable Object made;

  DeclaredPool(ContextResource resource, Node node) {
    this.node = node;
    jndiName = resource.getName();
    factory =
        resource.getProperty(Constants.FACTORY) instanceof String named
            ? named
            : System.getProperty("javax.sql.DataSource.Factory", Constants.DBCP_DATASOURCE_FACTORY);
    driver = (String) resource.getProperty("driverClassName");
    closeMethod = resource.getCloseMethodConfigured() ? resource.getCloseMethod() : "close";
  }

  /** Whether it declares a pool that has not been taken over yet. */
  static boolean isOne(ContextResource resource) {
    return PoolResources.declaresPool(resource)
        && !DeclaredPoolFactory.class.getName().equals(resource.getProperty(Constants.FACTORY));
  }

  /**
   * A pool looks for its driver in its own class loader first. So the application's copy of the
   * factory is taken if the application has the driver, and else the launcher's, which sees the
   * bundled drivers.
   */
  ObjectFactory newFactory(ClassLoader application) throws ReflectiveOperationException {
    ClassLoader launcher = DeclaredPool.class.getClassLoader();
    boolean hasDriver = driver != null && has(application, driver);
    ClassLoader loader =
        (hasDriver ? Stream.of(application, launcher) : Stream.of(launcher, application))
            .filter(each -> has(each, factory))
            .findFirst()
            .orElse(application);
    return loader.loadClass(factory).asSubclass(ObjectFactory.class).getConstructor().newInstance();
  }

  /** What the application gets in place of what the factory has made. */
  synchronized Object govern(Object pool) {
    made = pool;
    Optional<ConnectionSource> source = PoolResources.sourceOf(jndiName, pool);
    if (source.isEmpty()) {

      return pool;
    }
    if (name == null) {
      name = PoolNames.free(jndiName, node.enforcement().policy().bulkheads()::containsKey);
    }
    return node.govern(name, source.get());
  }

  /** Closes the pool as Tomcat would have, once its application has stopped. */
  synchronized void close() {
    try {
      if (made != null && closeMethod != null) {
        made.getClass().getMethod(closeMethod).invoke(made);
      }
    } catch (NoSuchMethodException e) {
      LOG.debug("The Resource {} has no method {}", jndiName, closeMethod);
    } catch (ReflectiveOperationException e) {
      LOG.warn("The Resource {} did not close: {}", jndiName, Failures.rootMessage(e));
    }
    made = null;
  }

  private static boolean has(ClassLoader loader, String className) {
    return loader.getResource(className.replace('.', '/') + ".class") != null;
  }
}
