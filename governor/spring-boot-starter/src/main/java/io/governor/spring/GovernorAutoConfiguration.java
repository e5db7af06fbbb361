package io.governor.spring;

import io.governor.Governor;
import io.governor.admin.RegistrySink;
import io.governor.runtime.Host;
import io.governor.runtime.Node;
import io.governor.servlet.Installation;
import io.micrometer.core.instrument.binder.MeterBinder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnNotWarDeployment;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/**
 * Starts Governor with the application: in Tomcat's connector if it knows that Tomcat, and else as
 * a filter. The application can inject {@link Governor}.
 */
@AutoConfiguration(
    afterName =
        "org.springframework.boot.tomcat.autoconfigure.servlet.TomcatServletWebServerAutoConfiguration")
@Conditional(UngovernedServer.class)
public final class GovernorAutoConfiguration {
  private static final Logger LOG = LoggerFactory.getLogger(GovernorAutoConfiguration.class);
  private static final String NODE = "governorNode";

  @Bean
  static GovernedPools governorPools() {
    return new GovernedPools();
  }

  @Bean(NODE)
  Node governorNode(
      ApplicationContext context,
      ConfigurableListableBeanFactory beans,
      GovernedPools pools,
      ObjectProvider<Host> host) {
    var node =
        new Node(
            ApplicationConf.find(context),
            host.getIfAvailable(() -> Host.FOREIGN),
            pools.gatherFor(NODE, beans),
            /* dryRun= */ false);
    pools.lendThrough(node.layers().pools());
    LOG.info(
        "Governing by {}, with the pools {}",
        node.confStatus().file(),
        node.layers().pools().keySet());
    node.adminUrl().ifPresent(url -> LOG.info("The dashboard is at {}", url));
    return node;
  }

  @Bean
  Governor governor(Node node) {
    return Governor.sharing(node);
  }

  @Bean
  MeterBinder governorMeters(Node node) {
    return registry -> node.publishTo(new RegistrySink(registry));
  }

  @Bean
  Readiness governorReadiness(Node node) {
    return new Readiness(node);
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
  static final class InServletContainer {
    @Bean
    Installation governorInstallation(Node node) {
      return new Installation(node);
    }

    @Bean
    FilterInstaller governorFilters(Installation installation, ObjectProvider<Foothold> foothold) {
      return new FilterInstaller(installation, foothold.getIfAvailable(() -> Foothold.FILTER));
    }

    @Bean
    Dismissal governorDismissal(
        ApplicationContext context, Installation installation, ObjectProvider<Foothold> foothold) {
      return new Dismissal(
          context,
          () -> {
            installation.shell().dismissWaiting();
            foothold.ifAvailable(Foothold::dismissWaiting);
          });
    }

    @Configuration(proxyBeanMethods = false)
    @Conditional(KnownTomcat.class)
    @ConditionalOnNotWarDeployment
    @ConditionalOnBean(type = KnownTomcat.BOOT_4_FACTORY)
    static final class InConnector {
      @Bean
      ConnectorSwap governorConnector(
          ObjectProvider<Installation> installation, Environment environment) {
        return new ConnectorSwap(installation::getObject, environment);
      }

      @Bean
      Host governorHost(ConnectorSwap swap) {
        return swap.host();
      }
    }
  }
}
