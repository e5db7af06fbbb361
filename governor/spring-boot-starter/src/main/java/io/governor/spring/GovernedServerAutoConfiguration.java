package io.governor.spring;

import io.governor.Governor;
import jakarta.servlet.ServletContext;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWarDeployment;
import org.springframework.context.annotation.Bean;

/** For a WAR under the launcher, where the starter does nothing: the bean is the launcher's. */
@AutoConfiguration(after = GovernorAutoConfiguration.class)
@ConditionalOnClass(name = {"jakarta.servlet.ServletContext", UngovernedServer.WEB_CONTEXT})
@ConditionalOnWarDeployment
public final class GovernedServerAutoConfiguration {
  @Bean
  @ConditionalOnMissingBean
  @Nullable Governor governor(ServletContext context) {
    return (Governor) context.getAttribute(Governor.class.getName());
  }
}
