package io.governor.filter;

import io.governor.core.conf.Origin;
import io.governor.core.conf.Overrides;
import io.governor.runtime.ConfSource;
import io.governor.runtime.Node;
import io.governor.servlet.Installation;
import jakarta.servlet.ServletContext;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A Governor that lives inside one web application. The initializer, the listener and the filter
 * may each be the first to need it, so each holds it, and the last to let go stops it.
 */
final class DropIn {
  private static final Logger LOG = LoggerFactory.getLogger(DropIn.class);
  private static final String ATTRIBUTE = DropIn.class.getName();

  final ContainerHost container = new ContainerHost();

  private final AtomicInteger holders = new AtomicInteger();
  private final TomcatPools pools = new TomcatPools();
  private final ServletContext context;
  private final Installation installation;

  private DropIn(ServletContext context) {
    this.context = context;
    ConfSource source = WebappConf.find(context).orElseGet(DropIn::noConf);
    boolean onTomcat = KnownContainer.TOMCAT.hasMade(context);
    var node =
        new Node(
            onTomcat ? refusingWith429(source) : source,
            new WebappHost(context, container),
            Map.of(),
            /* dryRun= */ false);
    if (onTomcat) {
      pools.governBy(node);
    }
    installation = container.install(node);
    installation.announceIn(context);
    context.setAttribute(ATTRIBUTE, this);
    LOG.info("Governing {}/ by {}", context.getContextPath(), source.file());
    installation.warnOfRoutesOutside(context);
    node.adminUrl().ifPresent(url -> LOG.info("The dashboard is at {}", url));
  }

  /** Whether the application is without a Governor from outside, the launcher's or a starter's. */
  static boolean isNeededIn(ServletContext context) {
    return context.getAttribute(ATTRIBUTE) instanceof DropIn || !Installation.isIn(context);
  }

  /** Adds the filters that the application has not declared, and holds its Governor. */
  static DropIn install(ServletContext context) {
    Filters.addUndeclaredTo(context);
    return hold(context);
  }

  /**
   * Holds the application's Governor, until {@link #release}.
   *
   * @throws io.governor.core.conf.ConfException if it has to be started, and its conf is wrong
   */
  static DropIn hold(ServletContext context) {
    DropIn dropIn =
        context.getAttribute(ATTRIBUTE) instanceof DropIn running ? running : new DropIn(context);
    dropIn.holders.incrementAndGet();
    return dropIn;
  }

  void setReady(boolean ready) {
    installation.node().setReady(ready);
  }

  void release() {
    if (holders.decrementAndGet() == 0) {
      context.removeAttribute(ATTRIBUTE);
      Installation.withdrawFrom(context);
      installation.blockingWaits().dismissWaiting();
      pools.restore();
      installation.node().close();
      RecordMethodCache.flush();
    }
  }

  /**
   * Tomcat closes the connection after a 503. In a surge, the clients' reconnecting would then
   * overflow its accept queue, where Governor cannot tell one request from another.
   */
  private static ConfSource refusingWith429(ConfSource source) {
    String key = "overload-status";
    var unwritten = new Origin(source.file().toString(), 0);
    return new ConfSource(
        source.file(),
        source
            .reader()
            .andThen(
                whole ->
                    whole.flattened().containsKey(key)
                        ? whole
                        : Overrides.one(whole, key, 429, unwritten)));
  }

  private static ConfSource noConf() {
    LOG.info(
        "There is no {}, and no system property or context parameter {}: the defaults apply",
        WebappConf.USUAL_PLACE,
        WebappConf.PROPERTY);
    return ConfSource.text("", Path.of("the default conf"));
  }
}
