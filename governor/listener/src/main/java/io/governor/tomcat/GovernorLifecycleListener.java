package io.governor.tomcat;

import io.governor.tomcat.standalone.GovernedServer;
import org.apache.catalina.Context;
import org.apache.catalina.Lifecycle;
import org.apache.catalina.LifecycleEvent;
import org.apache.catalina.LifecycleListener;
import org.apache.catalina.Server;
import org.apache.catalina.util.ServerInfo;
import org.jspecify.annotations.Nullable;

/**
 * Governs a whole Tomcat. It is declared in {@code server.xml}, directly under {@code <Server>}:
 *
 * <pre>{@code
 * <Listener className="io.governor.tomcat.GovernorLifecycleListener"/>
 * }</pre>
 */
public final class GovernorLifecycleListener implements LifecycleListener {
  /** The build rewrites this in the jar for Tomcat 9, as it does every such name. */
  private static final String SERVLET_CONTEXT = "jakarta.servlet.ServletContext";

  private @Nullable RuntimeException failure;

  /** Tomcat calls this. */
  public GovernorLifecycleListener() {}

  /**
   * Tomcat only logs a failure to initialise, and would then start ungoverned. So the failure is
   * thrown again at the start.
   */
  @Override
  public void lifecycleEvent(LifecycleEvent event) {
    if (event.getType().equals(Lifecycle.BEFORE_INIT_EVENT)) {
      try {
        install(event.getLifecycle());
      } catch (RuntimeException e) {
        failure = e;
        throw e;
      }
    } else if (event.getType().equals(Lifecycle.BEFORE_START_EVENT) && failure != null) {
      throw failure;
    }
  }

  private static void install(Lifecycle parent) {
    if (!(parent instanceof Server server)) {
      throw new IllegalStateException("Governor's <Listener> must stand directly under <Server>");
    }
    if (Context.class.getResource("/" + SERVLET_CONTEXT.replace('.', '/') + ".class") == null) {
      throw new IllegalStateException(
          "Governor's jar in lib/ is for another Tomcat: take governor-tomcat%s-all.jar"
              .formatted(ServerInfo.getServerNumber().replaceFirst("\\..*", "")));
    }
    GovernedServer.install(server);
  }
}
