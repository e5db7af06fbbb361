package io.governor.servlet;

import io.governor.Governor;
import io.governor.core.http.RequestPaths;
import io.governor.core.policy.Route;
import io.governor.runtime.Node;
import jakarta.servlet.ServletContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Governor in one web application: the node, and the waits that block its threads. */
public record Installation(Node node, BlockingWaits blockingWaits) {
  private static final Logger LOG = LoggerFactory.getLogger(Installation.class);
  private static final String ATTRIBUTE = Installation.class.getName();

  public Installation(Node node) {
    this(node, new BlockingWaits(node));
  }

  /** Whether some copy of Governor, this one or another class loader's, governs the application. */
  public static boolean isIn(ServletContext context) {
    return context.getAttribute(ATTRIBUTE) != null;
  }

  /** The application's installation, if it is of this copy of Governor. */
  public static @Nullable Installation of(ServletContext context) {
    return context.getAttribute(ATTRIBUTE) instanceof Installation own ? own : null;
  }

  public static void withdrawFrom(ServletContext context) {
    context.removeAttribute(ATTRIBUTE);
    context.removeAttribute(Governor.class.getName());
  }

  /** Lets the application, and any Governor filter that it declares, find this installation. */
  public void announceIn(ServletContext context) {
    context.setAttribute(ATTRIBUTE, this);
    context.setAttribute(Governor.class.getName(), Governor.sharing(node));
  }

  /** For an application that has the conf to itself: a route outside it would protect nothing. */
  public void warnOfRoutesOutside(ServletContext context) {
    String path = RequestPaths.decode(context.getContextPath());
    for (Route route : node.conf().policy().routes()) {
      if (!route.match().reaches(path)) {
        LOG.warn(
            "{}: route \"{}\" lies outside this application: a match starts with the context path, {}",
            route.origin(),
            route.match(),
            path);
      }
    }
  }
}
