package io.governor.filter;

import io.governor.Governor;
import io.governor.runtime.Node;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterRegistration;
import jakarta.servlet.ServletContext;
import java.util.EnumSet;
import org.jspecify.annotations.Nullable;

/** Governor in one web application: the node, and the shell in which its threads wait. */
public record Installation(Node node, BlockingShell shell) {
  private static final String ATTRIBUTE = Installation.class.getName();

  public Installation(Node node) {
    this(node, new BlockingShell(node));
  }

  /** The installation that already governs the application, if one does. */
  public static @Nullable Installation of(ServletContext context) {
    return (Installation) context.getAttribute(ATTRIBUTE);
  }

  /** Lets the application, and any Governor filter that it declares, find this installation. */
  public void announceIn(ServletContext context) {
    context.setAttribute(ATTRIBUTE, this);
    context.setAttribute(Governor.class.getName(), Governor.sharing(node));
  }

  /** Puts one filter ahead of the application's, and one behind. The context must be starting. */
  public void addFiltersTo(ServletContext context) {
    add(
        context,
        new GovernorFilter(),
        false,
        EnumSet.of(DispatcherType.REQUEST, DispatcherType.ASYNC));
    add(context, new AccountFilter(this), true, EnumSet.of(DispatcherType.REQUEST));
  }

  private static void add(
      ServletContext context, Filter filter, boolean last, EnumSet<DispatcherType> dispatches) {
    FilterRegistration.Dynamic registration =
        context.addFilter(filter.getClass().getName(), filter);
    if (registration != null) { // Otherwise the application has declared it under this very name.
      registration.setAsyncSupported(true);
      registration.addMappingForUrlPatterns(dispatches, last, "/*");
    }
  }
}
