package io.governor.spring;

import static java.util.Objects.requireNonNull;

import io.governor.runtime.Host;
import io.governor.servlet.Installation;
import io.governor.tomcat.Budget;
import io.governor.tomcat.GovernedConnector;
import io.governor.tomcat.Machine;
import io.governor.tomcat.TomcatHost;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.catalina.Context;
import org.apache.catalina.Engine;
import org.apache.catalina.Service;
import org.apache.catalina.connector.Connector;
import org.apache.coyote.http11.Http11NioProtocol;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.core.env.Environment;
import org.springframework.util.ReflectionUtils;

/**
 * Puts Governor's connector in place of the one that Boot has made, before Tomcat starts. Requests
 * on any further connector of the application's meet Governor at the filter.
 */
final class ConnectorSwap
    implements WebServerFactoryCustomizer<TomcatServletWebServerFactory>, Foothold {
  private final GovernedConnector connector = new GovernedConnector();
  private final Supplier<Installation> installation;
  private final BootsNumbers bootsNumbers;
  private String protocol = "";

  ConnectorSwap(Supplier<Installation> installation, Environment environment) {
    this.installation = installation;
    bootsNumbers = new BootsNumbers(environment);
  }

  Host host() {
    return new TomcatHost(connector, Machine.current());
  }

  @Override
  public void customize(TomcatServletWebServerFactory factory) {
    factory.addContextCustomizers(context -> swap(factory, serviceOf(context)));
  }

  @Override
  public List<String> describe(String server) {
    if (connector.getService() == null) {
      return List.of(Foothold.asFilter("the application has chosen the protocol " + protocol));
    }
    var lines = new ArrayList<>(List.of("Governor runs in the connector of " + server + ":"));
    lines.addAll(Budget.derive(installation.get().node().conf(), Machine.current()).lines());
    lines.addAll(bootsNumbers.overridden());
    return lines;
  }

  @Override
  public void dismissWaiting() {
    if (connector.getService() != null) {
      connector.dismissWaiting();
    }
  }

  private void swap(TomcatServletWebServerFactory factory, Service service) {
    Connector[] connectors = service.findConnectors();
    protocol = connectors[0].getProtocolHandlerClassName();
    if (!protocol.equals(Http11NioProtocol.class.getName())) {
      return;
    }
    configureAsBootsOwn(factory);
    bootsNumbers.liftDefaultsFrom(connector);
    Installation governor = installation.get();
    connector.governBy(governor);
    governor.node().fit().apply().run(); // Boot has just written its numbers over the budget.

    // Boot takes the first connector for the server's own.
    List.of(connectors).forEach(service::removeConnector);
    connectors[0] = connector;
    List.of(connectors).forEach(service::addConnector);
  }

  /**
   * Applies port, TLS, HTTP/2, compression and every customizer. The method is Boot's hook for
   * subclasses, but a subclass could not stand in for a factory that the application makes itself.
   */
  private void configureAsBootsOwn(TomcatServletWebServerFactory factory) {
    Method customize =
        requireNonNull(
            ReflectionUtils.findMethod(factory.getClass(), "customizeConnector", Connector.class));
    ReflectionUtils.makeAccessible(customize);
    ReflectionUtils.invokeMethod(customize, factory, connector);
  }

  private static Service serviceOf(Context context) {
    return ((Engine) context.getParent().getParent()).getService();
  }
}
