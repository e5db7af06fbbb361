package io.governor.server;

import io.governor.filter.Filters;
import io.governor.servlet.Installation;
import jakarta.servlet.http.HttpServletRequest;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.catalina.Context;
import org.apache.catalina.Lifecycle;
import org.apache.catalina.Wrapper;
import org.apache.catalina.core.StandardContext;
import org.apache.catalina.loader.WebappLoader;
import org.apache.catalina.startup.ContextConfig;
import org.apache.catalina.startup.Tomcat;
import org.apache.tomcat.JarScanFilter;
import org.apache.tomcat.util.descriptor.web.ApplicationParameter;
import org.apache.tomcat.util.scan.StandardJarScanner;
import org.jspecify.annotations.Nullable;

/**
 * Puts applications into a Tomcat, governed, and apart from the launcher's libraries.
 *
 * @param shared the {@code --lib} jars, over what applications may see of the launcher
 */
record Deployment(Tomcat tomcat, Installation governor, Jndi jndi, URLClassLoader shared) {
  StandardContext add(App app) {
    var config = new ContextConfig();
    config.setCustomAuthenticators(Map.of(HttpServletRequest.FORM_AUTH, new FormLogin()));
    var context =
        (StandardContext)
            tomcat.addWebapp(tomcat.getHost(), app.path(), folderOf(app).toString(), config);
    isolate(context);
    context.addLifecycleListener(
        event -> {
          if (event.getType().equals(Lifecycle.CONFIGURE_START_EVENT)) {
            defaultToUtf8(context);
          }
        });
    app.parameters()
        .forEach(
            (name, value) -> {
              var parameter = new ApplicationParameter();
              parameter.setName(name);
              parameter.setValue(value);
              parameter.setOverride(false); // The conf wins over web.xml.
              context.addApplicationParameter(parameter);
            });
    jndi.serve(context);
    context.addServletContainerInitializer(
        (classes, servletContext) -> {
          governor.announceIn(servletContext);
          Filters.addTo(servletContext);
        },
        null);
    return context;
  }

  /**
   * Why a context is not fit to serve, or null if it is. Tomcat calls one started whose servlet
   * failed to load. A JSP that does not compile is left to fail alone, as on Tomcat.
   */
  static @Nullable String faultOf(Context context) {
    if (!context.getState().isAvailable()) {
      return "its error is above";
    }
    return Stream.of(context.findChildren())
        .map(Wrapper.class::cast)
        .filter(servlet -> servlet.getLoadOnStartup() >= 0 && servlet.getServlet() == null)
        .filter(servlet -> servlet.findInitParameter("jspFile") == null)
        .map(servlet -> "its servlet " + servlet.getName() + " did not load; the error is above")
        .findFirst()
        .orElse(null);
  }

  /** Stock Tomcat has these in its conf/web.xml, and embedded Tomcat's defaults leave them out. */
  private static void defaultToUtf8(Context context) {
    if (context.getRequestCharacterEncoding() == null) {
      context.setRequestCharacterEncoding("UTF-8");
    }
    if (context.getResponseCharacterEncoding() == null) {
      context.setResponseCharacterEncoding("UTF-8");
    }
  }

  private void isolate(StandardContext context) {
    context.setParentClassLoader(shared);
    var loader = new WebappLoader();
    loader.setLoaderInstance(new AppLoader(shared));
    context.setLoader(loader);
    context.setContainerSciFilter("^io\\.governor\\."); // The drop-in filter's initializer.
    var scanner = (StandardJarScanner) context.getJarScanner();
    scanner.setScanManifest(false);
    // The class path has the --lib jars, with their tag libraries, but the launcher's own as well.
    JarScanFilter usual = scanner.getJarScanFilter();
    List<String> own =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .map(entry -> new File(entry).getName())
            .toList();
    scanner.setJarScanFilter((type, jar) -> !own.contains(jar) && usual.check(type, jar));
    scanner.setScanClassPath(shared.getURLs().length > 0);
  }

  private Path folderOf(App app) {
    try {
      return UnpackedApp.folderOf(app, tomcat.getHost());
    } catch (IOException | UncheckedIOException | IllegalArgumentException e) {
      throw new StartFailure("cannot deploy " + app.war() + ": " + e.getMessage(), e);
    }
  }
}
