package io.governor.spring;

import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Holds unless {@code governor.enabled} is false. A value that is no flag fails the start. */
final class Enabled implements Condition {
  @Override
  public boolean matches(ConditionContext context, AnnotatedTypeMetadata unused) {
    return context.getEnvironment().getProperty("governor.enabled", Boolean.class, true);
  }
}
