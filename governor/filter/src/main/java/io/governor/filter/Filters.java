package io.governor.filter;

import static jakarta.servlet.DispatcherType.ASYNC;
import static jakarta.servlet.DispatcherType.FORWARD;
import static jakarta.servlet.DispatcherType.REQUEST;

import jakarta.servlet.Filter;
import jakarta.servlet.FilterRegistration;
import jakarta.servlet.ServletContext;
import java.util.EnumSet;
import org.jspecify.annotations.Nullable;

/** Puts one filter ahead of an application's own, and one behind. The context must be starting. */
public final class Filters {
  private Filters() {}

  /** For a server whose connector admits every request. */
  public static void addTo(ServletContext context) {
    addTo(context, null);
  }

  /** The host is told of each request that the front filter has to admit. */
  public static void addTo(ServletContext context, @Nullable ContainerHost container) {
    addFront(context, new GovernorFilter(container));
    addRear(context);
  }

  /** Leaves each filter that the application has declared in the place that it chose. */
  static void addUndeclaredTo(ServletContext context) {
    if (!isIn(context, GovernorFilter.class)) {
      addFront(context, new GovernorFilter());
    }
    if (!isIn(context, AccountFilter.class)) {
      addRear(context);
    }
  }

  static boolean isIn(ServletContext context, Class<? extends Filter> type) {
    return context.getFilterRegistrations().values().stream()
        .anyMatch(filter -> type.getName().equals(filter.getClassName()));
  }

  private static void addFront(ServletContext context, GovernorFilter filter) {
    add(context, "io.governor.front", filter)
        .addMappingForUrlPatterns(EnumSet.of(REQUEST, ASYNC), /* isMatchAfter= */ false, "/*");
  }

  /**
   * A filter mapped by servlet name runs after all that are mapped by path, whenever they were
   * added. An earlier filter may forward instead of calling the chain, as rewriting filters do.
   */
  private static void addRear(ServletContext context) {
    add(context, "io.governor.rear", new AccountFilter())
        .addMappingForServletNames(
            EnumSet.of(REQUEST, FORWARD, ASYNC), /* isMatchAfter= */ true, "*");
  }

  private static FilterRegistration add(ServletContext context, String name, Filter filter) {
    FilterRegistration.Dynamic registration = context.addFilter(name, filter);
    registration.setAsyncSupported(true);
    return registration;
  }
}
