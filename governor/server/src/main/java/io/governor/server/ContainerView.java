package io.governor.server;

import java.io.IOException;
import java.net.URL;
import java.util.Enumeration;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What applications see of the launcher: the JDK, what stock Tomcat shows, and Governor's API. Had
 * they sight of its libraries, a framework that looks for HikariCP, H2 or a logger would find ours.
 */
final class ContainerView extends ClassLoader {
  private static final Pattern API =
      Pattern.compile("io/governor/((queue/)?[^/]+|filter/AccountFilter)");
  private static final Pattern CONTAINER =
      Pattern.compile(
          "(jakarta|org/apache/(catalina|coyote|el|jasper|juli|naming|tomcat(?!/jakartaee)))/.*"
              + "|META-INF/services/jakarta\\..*");

  static {
    registerAsParallelCapable();
  }

  /** The launcher's loader stays the parent, since some of the JDK's services are found there. */
  ContainerView() {
    super("container", ContainerView.class.getClassLoader());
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
    return ownerOf(pathOf(name)).loadClass(name);
  }

  @Override
  public @Nullable URL getResource(String name) {
    return ownerOf(name).getResource(name);
  }

  @Override
  public Enumeration<URL> getResources(String name) throws IOException {
    return ownerOf(name).getResources(name);
  }

  private ClassLoader ownerOf(String path) {
    boolean shown = CONTAINER.matcher(path).matches() || API.matcher(path).matches();
    return shown ? getParent() : getPlatformClassLoader();
  }

  private static String pathOf(String className) {
    return className.replace('.', '/');
  }
}
