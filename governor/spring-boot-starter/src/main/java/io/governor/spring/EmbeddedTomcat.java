package io.governor.spring;

import org.springframework.boot.autoconfigure.condition.AnyNestedCondition;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;

/** Holds if the application has Boot's factory for an embedded Tomcat. */
final class EmbeddedTomcat extends AnyNestedCondition {
  EmbeddedTomcat() {
    super(ConfigurationPhase.REGISTER_BEAN);
  }

  @ConditionalOnBean(
      type = "org.springframework.boot.web.embedded.tomcat.TomcatServletWebServerFactory")
  static final class OfBoot3 {}

  @ConditionalOnBean(type = "org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory")
  static final class OfBoot4 {}
}
