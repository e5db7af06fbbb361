package io.governor.spring;

import io.governor.runtime.Node;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.ReadinessState;
import org.springframework.context.ApplicationListener;

/** Makes the admin port's {@code /ready} say what Boot's own readiness says. */
record Readiness(Node node) implements ApplicationListener<AvailabilityChangeEvent<?>> {
  @Override
  public void onApplicationEvent(AvailabilityChangeEvent<?> event) {
    if (event.getState() instanceof ReadinessState state) {
      node.setReady(state == ReadinessState.ACCEPTING_TRAFFIC);
    }
  }
}
