package io.governor.queue;

import org.jspecify.annotations.Nullable;

/**
 * A queue's database failed or did not answer. A write that ends like this is not accepted, but may
 * still have happened: a connection can break between a commit and its confirmation.
 */
public final class QueueException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** An exception whose message names the queue and the problem. */
  public QueueException(String queue, String problem, @Nullable Throwable cause) {
    super("queue " + queue + ": " + problem, cause);
  }
}
