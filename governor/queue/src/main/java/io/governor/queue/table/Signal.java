package io.governor.queue.table;

/**
 * Tells waiting threads to look again. A thread takes a {@link #mark} before it looks, so a signal
 * that comes between its look and its wait is not missed.
 */
final class Signal {
  private long raised;

  synchronized long mark() {
    return raised;
  }

  synchronized void raise() {
    raised++;
    notifyAll();
  }

  /** Returns once the signal has been raised since the mark. */
  synchronized void awaitAfter(long mark) throws InterruptedException {
    while (raised == mark) {
      wait();
    }
  }
}
