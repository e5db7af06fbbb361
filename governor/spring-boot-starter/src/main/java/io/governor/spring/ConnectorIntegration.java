package io.governor.spring;

import io.governor.core.conf.Origin;
import io.governor.runtime.Conf;
import io.governor.runtime.ConfSource;
import io.governor.runtime.Host;
import io.governor.servlet.Installation;
import io.governor.tomcat.TomcatHost;
import io.governor.tomcat.budget.Machine;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.function.Supplier;
import org.apache.catalina.Context;
import org.apache.catalina.Engine;
import org.apache.catalina.connector.Connector;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.boot.web.server.WebServerFactory;
import org.springframework.core.env.Environment;
import org.springframework.util.ReflectionUtils;

/** Governor in the connectors of Boot's embedded Tomcat, once Boot has configured them. */
final class ConnectorIntegration implements Integration {
  private static final Log LOG = LogFactory.getLog(ConnectorIntegration.class);

  private final TomcatHost host;
  private final Supplier<Installation> installation;
  private final BootConnectorProperties bootProperties;

  ConnectorIntegration(
      Supplier<Installation> installation, Host underFilter, Environment environment) {
    host = new TomcatHost(Machine.current(), underFilter);
    this.installation = installation;
    bootProperties = new BootConnectorProperties(environment);
  }

  /**
   * A context customizer runs when every connector is configured, and none is initialised. Its type
   * and the factory's are in different packages in Boot 3 and 4, so they are not named.
   */
  void installIn(WebServerFactory factory) {
    for (Method method : factory.getClass().getMethods()) {
      if (method.getName().equals("addContextCustomizers")) {
        Class<?> type = method.getParameterTypes()[0].getComponentType();
        Object customizers = Array.newInstance(type, 1);
        Array.set(customizers, 0, MethodHandleProxies.asInterfaceInstance(type, adoption()));
        ReflectionUtils.invokeMethod(method, factory, customizers);
      }
    }
  }

  @Override
  public Host host() {
    return host;
  }

  @Override
  public ConfSource complete(ConfSource source) {
    return host.withOwnThreads(source, new Origin("the application's executor", 1));
  }

  @Override
  public void report(Conf conf, String server) {
    var lines = new ArrayList<>(host.describe(conf, server));
    if (!lines.isEmpty()) {
      lines.addAll(bootProperties.overridden(host.setsThreads()));
      LOG.info(String.join(System.lineSeparator(), lines));
    }
    host.declined().forEach(because -> new FilterIntegration(because, host).report(conf, server));
  }

  @Override
  public void dismissWaiting() {
    host.dismissWaiting();
  }

  private MethodHandle adoption() {
    try {
      return MethodHandles.lookup()
          .bind(this, "adoptConnectorsOf", MethodType.methodType(void.class, Context.class));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  void adoptConnectorsOf(Context context) {
    for (Connector connector :
        ((Engine) context.getParent().getParent()).getService().findConnectors()) {
      host.adopt(connector, bootProperties.written());
    }
    host.governBy(installation.get());
  }
}
