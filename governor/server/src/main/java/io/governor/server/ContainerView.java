package io.governor.server;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.Enumeration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What applications see of the launcher: the JDK, what stock Tomcat shows, and Governor's API. If
 * they could see its libraries, a framework that looks for HikariCP, H2 or a logger would find
 * ours.
 */
final class ContainerView extends ClassLoader {
  private static final Pattern API =
      Pattern.compile("io/governor/((queue/)?[^/]+|filter/AccountFilter)");
  private static final Pattern CONTAINER =
      Pattern.compile(
          "(jakarta|org/apache/(catalina|coyote|el|jasper|juli|naming|tomcat(?!/jakartaee)))/.*"
              + "|META-INF/services/jakarta\\..*|io/governor/server/DeclaredPoolFactory");
  private static final Pattern TOMCATS_POOLS = Pattern.compile("org/apache/tomcat/(dbcp|jdbc)/.*");

  static {
    registerAsParallelCapable();
  }

  /**
   * Tomcat creates a resource's factory by its class name, so the factory can reach these pools
   * only through its class loader.
   */
  final List<DeclaredPool> declaredPools = new CopyOnWriteArrayList<>();

  /** The launcher's loader stays the parent, since some of the JDK's services are found there. */
  ContainerView() {
    super("container", ContainerView.class.getClassLoader());
  }

  /** The view among an application's class loaders. */
  static ContainerView above(ClassLoader loader) {
    return loader instanceof ContainerView view ? view : above(loader.getParent());
  }

  /**
   * Whether the class is one of Governor's API, or the filter that applications declare: of these
   * there must be one copy.
   */
  static boolean isApi(String className) {
    return className.startsWith("io.governor.") && API.matcher(pathOf(className)).matches();
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    String path = pathOf(name);
    return TOMCATS_POOLS.matcher(path).matches() ? ownCopyOf(name) : ownerOf(path).loadClass(name);
  }

  @Override
  public @Nullable URL getResource(String name) {
    return ownerOf(name).getResource(name);
  }

  @Override
  public Enumeration<URL> getResources(String name) throws IOException {
    return ownerOf(name).getResources(name);
  }

  /** The launcher's copy of a pool would prefer a bundled driver to the application's. */
  private Class<?> ownCopyOf(String name) throws ClassNotFoundException {
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      try (InputStream in = getParent().getResourceAsStream(pathOf(name) + ".class")) {
        if (in == null) {
          throw new ClassNotFoundException(name);
        }
        byte[] code = in.readAllBytes();
        return defineClass(name, code, 0, code.length);
      } catch (IOException e) {
        throw new ClassNotFoundException(name, e);
      }
    }
  }

  private ClassLoader ownerOf(String path) {
    boolean shown = CONTAINER.matcher(path).matches() || API.matcher(path).matches();
    return shown ? getParent() : getPlatformClassLoader();
  }

  private static String pathOf(String className) {
    return className.replace('.', '/');
  }
}
