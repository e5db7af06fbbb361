package io.governor.spring;

import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextClosedEvent;

/**
 * Answers the requests that wait, before Boot stops its server. A graceful shutdown waits only for
 * those that have reached the application.
 */
record WaitingRequestsShutdown(ApplicationContext context, Runnable dismissWaiting)
    implements ApplicationListener<ContextClosedEvent> {
  @Override
  public void onApplicationEvent(ContextClosedEvent event) {
    if (event.getApplicationContext().equals(context)) { // A child's events come here too.
      dismissWaiting.run();
    }
  }
}
