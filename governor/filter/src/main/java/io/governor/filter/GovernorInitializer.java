package io.governor.filter;

import io.governor.servlet.Installation;
import jakarta.servlet.ServletContainerInitializer;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Installs Governor in the web application that has its jar. The container calls it. */
public final class GovernorInitializer implements ServletContainerInitializer {
  @Override
  public void onStartup(@Nullable Set<Class<?>> unused, ServletContext context) {
    if (Installation.isIn(context)) {
      String unread =
          WebappConf.find(context).map(conf -> " and does not read " + conf.file()).orElse("");
      context.log("Governor is in this server already, so the bundled filter stands down" + unread);
      return;
    }
    DropIn dropIn = DropIn.install(context);
    context.addListener(new ReleaseAtEnd(dropIn));
  }

  private record ReleaseAtEnd(DropIn dropIn) implements ServletContextListener {
    @Override
    public void contextDestroyed(ServletContextEvent event) {
      dropIn.release();
    }
  }
}
