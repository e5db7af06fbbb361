package io.governor.filter;

import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import org.jspecify.annotations.Nullable;

/**
 * Installs Governor where the container runs no initializers. Listeners stop in reverse order, so
 * as the first in {@code web.xml} it also keeps the pools and queues open until the others are
 * done.
 */
public final class GovernorListener implements ServletContextListener {
  private @Nullable DropIn dropIn;

  @Override
  public void contextInitialized(ServletContextEvent event) {
    if (DropIn.isNeededIn(event.getServletContext())) {
      dropIn = DropIn.install(event.getServletContext());
    }
  }

  @Override
  public void contextDestroyed(ServletContextEvent event) {
    if (dropIn != null) {
      dropIn.release();
    }
  }
}
