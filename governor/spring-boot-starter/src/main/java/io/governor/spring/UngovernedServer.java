package io.governor.spring;

import io.governor.servlet.Installation;
import jakarta.servlet.ServletContext;
import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.util.ClassUtils;
import org.springframework.web.context.WebApplicationContext;

/** Holds unless the application is a WAR in a server that has a Governor of its own. */
final class UngovernedServer extends SpringBootCondition {
  static final String WEB_CONTEXT = "org.springframework.web.context.WebApplicationContext";

  @Override
  public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata unused) {
    if (ClassUtils.isPresent(WEB_CONTEXT, context.getClassLoader())
        && context.getResourceLoader() instanceof WebApplicationContext web) {
      ServletContext servlets = web.getServletContext();
      if (servlets != null && Installation.isIn(servlets)) {
        return ConditionOutcome.noMatch("Governor is in this server already");
      }
    }
    return ConditionOutcome.match();
  }
}
