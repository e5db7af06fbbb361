package io.governor.spring;

import io.governor.filter.ContainerHost;
import io.governor.filter.Filters;
import io.governor.servlet.Installation;
import jakarta.servlet.ServletContext;
import org.springframework.boot.web.servlet.ServletContextInitializer;
import org.springframework.core.PriorityOrdered;

/** Adds Governor's filters before Boot adds any other, so that the front one comes first. */
record FilterInstaller(Installation installation, ContainerHost container, Integration integration)
    implements ServletContextInitializer, PriorityOrdered {
  @Override
  public void onStartup(ServletContext context) {
    installation.announceIn(context);
    Filters.addTo(context, container);
    installation.warnOfRoutesOutside(context);
    integration.report(installation.node().conf(), context.getServerInfo());
  }

  @Override
  public int getOrder() {
    return HIGHEST_PRECEDENCE;
  }
}
