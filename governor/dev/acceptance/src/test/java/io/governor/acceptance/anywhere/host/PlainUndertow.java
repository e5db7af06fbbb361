package io.governor.acceptance.anywhere.host;

import io.governor.acceptance.anywhere.app.OwnFilter;
import io.governor.acceptance.anywhere.app.TricksServlet;
import io.governor.acceptance.probe.ProbeServlet;
import io.undertow.Handlers;
import io.undertow.Undertow;
import io.undertow.security.idm.Account;
import io.undertow.security.idm.Credential;
import io.undertow.security.idm.IdentityManager;
import io.undertow.security.idm.PasswordCredential;
import io.undertow.server.HttpHandler;
import io.undertow.server.handlers.CanonicalPathHandler;
import io.undertow.server.handlers.accesslog.AccessLogHandler;
import io.undertow.server.handlers.accesslog.DefaultAccessLogReceiver;
import io.undertow.servlet.Servlets;
import io.undertow.servlet.api.DeploymentInfo;
import io.undertow.servlet.api.DeploymentManager;
import io.undertow.servlet.api.ServletContainerInitializerInfo;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletContainerInitializer;
import jakarta.servlet.ServletException;
import java.nio.file.Path;
import java.security.Principal;
import java.util.ServiceLoader;
import java.util.Set;

/**
 * Undertow, which reads no WAR: the site is declared here, and the initializers are those of the
 * class path. Argument: port.
 */
public final class PlainUndertow {
  private PlainUndertow() {}

  public static void main(String[] arguments) throws ServletException {
    DeploymentInfo site =
        Servlets.deployment()
            .setDeploymentName("app")
            .setContextPath("/app")
            .setClassLoader(PlainUndertow.class.getClassLoader())
            .setEagerFilterInit(true)
            .addServlet(
                Servlets.servlet(ProbeServlet.class).addMapping("/").setAsyncSupported(true))
            .addServlet(
                Servlets.servlet(TricksServlet.class)
                    .addMapping("/tricks/*")
                    .setAsyncSupported(true))
            .addFilter(Servlets.filter("own", OwnFilter.class).setAsyncSupported(true))
            .addFilterUrlMapping("own", "/*", DispatcherType.REQUEST)
            .addErrorPage(Servlets.errorPage("/one/probe", 410))
            .setLoginConfig(Servlets.loginConfig("BASIC", "site"))
            .setIdentityManager(new Members())
            .addSecurityConstraint(
                Servlets.securityConstraint()
                    .addRoleAllowed("member")
                    .addWebResourceCollection(
                        Servlets.webResourceCollection().addUrlPattern("/members/*")));
    ServiceLoader.load(ServletContainerInitializer.class).stream()
        .forEach(
            found ->
                site.addServletContainerInitializer(
                    new ServletContainerInitializerInfo(found.type(), Set.of())));
    DeploymentManager manager = Servlets.defaultContainer().addDeployment(site);
    manager.deploy();
    HttpHandler logged =
        new AccessLogHandler(
            manager.start(),
            new DefaultAccessLogReceiver(Runnable::run, Path.of("").toAbsolutePath(), "refusals."),
            "%{r,governor.refusal}",
            PlainUndertow.class.getClassLoader());
    Undertow.builder()
        .addHttpListener(Integer.parseInt(arguments[0]), "127.0.0.1")
        .setWorkerThreads(Container.THREADS)
        .setHandler(
            Handlers.proxyPeerAddress(
                new CanonicalPathHandler(Handlers.path().addPrefixPath("/app", logged))))
        .build()
        .start();
  }

  private record Member(String name) implements Account {
    @Override
    public Principal getPrincipal() {
      return () -> name;
    }

    @Override
    public Set<String> getRoles() {
      return Set.of("member");
    }
  }

  private static final class Members implements IdentityManager {
    @Override
    public Account verify(Account account) {
      return account;
    }

    @Override
    public Account verify(String name, Credential credential) {
      return credential instanceof PasswordCredential password
              && new String(password.getPassword()).equals("tea")
          ? new Member(name)
          : null;
    }

    @Override
    public Account verify(Credential credential) {
      return null;
    }
  }
}
