package io.governor.acceptance.anywhere.host;

import java.util.HashMap;
import java.util.Map;
import org.eclipse.jetty.ee10.webapp.WebAppContext;
import org.eclipse.jetty.security.HashLoginService;
import org.eclipse.jetty.security.UserStore;
import org.eclipse.jetty.server.CustomRequestLog;
import org.eclipse.jetty.server.ForwardedRequestCustomizer;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.ContextHandlerCollection;
import org.eclipse.jetty.util.security.Credential;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** Jetty 12. Arguments: port, port for orders. */
public final class PlainJetty extends Container {
  private final ContextHandlerCollection contexts = new ContextHandlerCollection();
  private final Map<String, WebAppContext> deployed = new HashMap<>();

  public static void main(String[] arguments) throws Exception {
    var container = new PlainJetty();
    var server = new Server(new QueuedThreadPool(THREADS));
    var connector = new ServerConnector(server, /* acceptors= */ 1, /* selectors= */ 1);
    connector.setHost("127.0.0.1");
    connector.setPort(Integer.parseInt(arguments[0]));
    connector
        .getConnectionFactory(HttpConnectionFactory.class)
        .getHttpConfiguration()
        .addCustomizer(new ForwardedRequestCustomizer());
    server.addConnector(connector);
    server.addBean(logins());
    server.setHandler(container.contexts);
    server.setRequestLog(new CustomRequestLog("refusals.log", "%{governor.refusal}attr"));
    server.start();
    container.takeOrders(Integer.parseInt(arguments[1]));
  }

  @Override
  ClassLoader deploy(String path, String war) throws Exception {
    var context = new WebAppContext(war, path);
    deployed.put(path, context);
    contexts.addHandler(context);
    context.start();
    return context.isAvailable() ? context.getClassLoader() : null;
  }

  @Override
  void undeploy(String path) throws Exception {
    WebAppContext context = deployed.remove(path);
    context.stop();
    contexts.removeHandler(context);
    context.destroy();
  }

  private static HashLoginService logins() {
    var users = new UserStore();
    for (String user : new String[] {"mira", "tobin", "ana"}) {
      users.addUser(user, Credential.getCredential("tea"), new String[] {"member"});
    }
    var logins = new HashLoginService("site");
    logins.setUserStore(users);
    return logins;
  }
}
