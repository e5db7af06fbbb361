package io.governor.tomcat.parking;

import jakarta.servlet.ServletContext;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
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
  private record Answer(WeakReference<ServletContext> application, boolean readsHeaders) {}

  /**
   * About one entry for each running application: a restart makes a new servlet context. Each
   * request reads this, so it is no cache that would have to record its reads.
   */
  private final List<Answer> known = new CopyOnWriteArrayList<>();

  boolean isIn(Context context) {
    ServletContext application = context.getServletContext();
    for (Answer answer : known) {
      if (answer.application.refersTo(application)) {
        return answer.readsHeaders;
      }
    }
    boolean readsHeaders = hasValve(context) || hasFilter(context);
    known.removeIf(answer -> answer.application.refersTo(null));
    known.add(new Answer(new WeakReference<>(application), readsHeaders));
    return readsHeaders;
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
