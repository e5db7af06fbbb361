package io.governor.spring;

import io.governor.Governor;
import io.governor.filter.ContainerHost;
import io.governor.runtime.ConfSource;
import io.governor.runtime.Host;
import io.governor.runtime.Node;
import io.governor.servlet.Installation;
import io.governor.tomcat.TomcatLine;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnNotWarDeployment;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.web.server.WebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/**
 * Starts Governor with the application: in the connectors of an embedded Tomcat, and else as a
 * filter. The application can inject {@link Governor}.
 */
@AutoConfiguration(
    afterName = {
      "org.springframework.boot.autoconfigure.web.servlet.ServletWebServerFactoryAutoConfiguration",
      "org.springframework.boot.tomcat.autoconfigure.servlet.TomcatServletWebServerAutoConfiguration"
    })
@Conditional({Enabled.class, UngovernedServer.class})
public final class GovernorAutoConfiguration {
  private static final Log LOG = LogFactory.getLog(GovernorAutoConfiguration.class);
  private static final String NODE = "governorNode";

  @Bean
  AdminPortClaim governorAdminPort() {
    return new AdminPortClaim();
  }

  @Bean(NODE)
  Node governorNode(
      ApplicationContext context,
      ConfigurableListableBeanFactory beans,
      ObjectProvider<GovernedPools> governedPools,
      AdminPortClaim adminPort,
      Integration integration) {
    GovernedPools pools = governedPools.getIfAvailable();
    ConfSource conf =
        adminPort.withFreePortIfClaimed(integration.complete(ApplicationConf.find(context)));
    var node =
        new Node(
            conf,
            integration.host(),
            pools == null ? Map.of() : pools.gatherFor(NODE, beans),
            /* dryRun= */ false);
    if (pools != null) {
      pools.lendThrough(node.enforcement().pools());
    }
    LOG.info(
        "Governing by %s and any governor.* properties, with the pools %s"
            .formatted(node.confStatus().file(), node.enforcement().pools().keySet()));
    node.adminUrl().ifPresent(url -> LOG.info("The dashboard is at " + url));
    return node;
  }

  @Bean
  @ConditionalOnMissingBean
  Integration governorFilterIntegration(ObjectProvider<Host> container) {
    return new FilterIntegration(
        "the server is not Boot's embedded Tomcat", container.getIfAvailable(() -> Host.FOREIGN));
  }

  @Bean
  Governor governor(Node node) {
    return Governor.sharing(node);
  }

  @Bean
  Readiness governorReadiness(Node node) {
    return new Readiness(node);
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(name = ApplicationConf.HIKARI)
  static final class WithHikari {
    @Bean
    static GovernedPools governorPools() {
      return new GovernedPools();
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(MeterBinder.class)
  static final class WithMicrometer {
    @Bean
    MeterBinder governorMeters(Node node) {
      return registry -> node.publishTo(new RegistrySink(registry));
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
  static final class InServletContainer {
    @Bean
    ContainerHost governorContainer() {
      return new ContainerHost();
    }

    @Bean
    Installation governorInstallation(Node node, ContainerHost container) {
      return container.install(node);
    }

    @Bean
    FilterInstaller governorFilters(
        Installation installation, ContainerHost container, Integration integration) {
      return new FilterInstaller(installation, container, integration);
    }

    @Bean
    WaitingRequestsShutdown governorDismissal(
        ApplicationContext context, Installation installation, Integration integration) {
      return new WaitingRequestsShutdown(
          context,
          () -> {
            installation.blockingWaits().dismissWaiting();
            integration.dismissWaiting();
          });
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnNotWarDeployment
    @Conditional(EmbeddedTomcat.class)
    static final class InEmbeddedTomcat {
      @Bean
      Integration governorConnectors(
          ObjectProvider<Installation> installation,
          ContainerHost container,
          Environment environment) {
        Optional<String> obstacle = TomcatLine.obstacle();
        return obstacle.isPresent()
            ? new FilterIntegration(obstacle.get(), container)
            : new ConnectorIntegration(installation::getObject, container, environment);
      }

      @Bean
      WebServerFactoryCustomizer<WebServerFactory> governorCustomizer(Integration integration) {
        return factory -> {
          if (integration instanceof ConnectorIntegration connectors) {
            connectors.installIn(factory);
          }
        };
      }
    }
  }
}
