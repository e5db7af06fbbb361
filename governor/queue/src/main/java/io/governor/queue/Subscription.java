package io.governor.queue;

/**
 * A handler's registration with a queue. Whoever asked for it closes it, at the latest on undeploy.
 */
public interface Subscription extends AutoCloseable {
  /** Stops delivery, and waits up to ten seconds for a batch in progress. Safe to call twice. */
  @Override
  void close();
}
