package io.governor.filter;

import static jakarta.servlet.DispatcherType.ASYNC;
import static jakarta.servlet.DispatcherType.FORWARD;
import static jakarta.servlet.DispatcherType.REQUEST;

import jakarta.servlet.Filter;
import jakarta.servlet.FilterRegistration;
import jakarta.servlet.ServletContext;
import java.util.EnumSet;

/** Puts one filter ahead of an application's own, and one behind. The context must be starting. */
public final class Filters {
  private Filters() {}

  public static void addTo(ServletContext context) {
    addFront(context);
    addRear(context);
  }

  /** Leaves each filter that the application has declared in the place that it chose. */
  static void addUndeclaredTo(ServletContext context) {
    if (!isIn(context, GovernorFilter.class)) {
      addFront(context);
    }
    if (!isIn(context, AccountFilter.class)) {
      addRear(context);
    }
  }

  static boolean isIn(ServletContext context, Class<? extends Filter> type) {
    return context.getFilterRegistrations().values().stream()
        .anyMatch(filter -> type.getName().equals(filter.getClassName()));
  }

  private static void addFront(ServletContext context) {
    add(context, "io.governor.front", new GovernorFilter())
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
