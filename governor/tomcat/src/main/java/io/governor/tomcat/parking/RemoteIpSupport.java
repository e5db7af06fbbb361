package io.governor.tomcat.parking;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import jakarta.servlet.ServletContext;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.catalina.Container;
import org.apache.catalina.Context;
import org.apache.catalina.filters.RemoteIpFilter;
import org.apache.catalina.valves.RemoteIpValve;

/**
 * Tells which applications have Tomcat's own valve or filter read a proxy's headers. These act only
 * if they see the proxy's address, so Governor must leave it in place. Thread-safe.
 */
final class RemoteIpSupport {
  /** One entry for each running application: a restart makes a new servlet context. */
  private final Cache<ServletContext, Boolean> known = Caffeine.newBuilder().weakKeys().build();

  boolean isIn(Context context) {
    return known.get(
        context.getServletContext(), unknown -> hasValve(context) || hasFilter(context));
  }

  private static boolean hasValve(Context context) {
    return Stream.<Container>iterate(context, Objects::nonNull, Container::getParent)
        .flatMap(container -> Stream.of(container.getPipeline().getValves()))
        .anyMatch(RemoteIpValve.class::isInstance);
  }

  private static boolean hasFilter(Context context) {
    return Stream.of(context.findFilterDefs())
        .anyMatch(filter -> RemoteIpFilter.class.getName().equals(filter.getFilterClass()));
  }
}
