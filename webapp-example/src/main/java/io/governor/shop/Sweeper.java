package io.governor.shop;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.governor.queue.Subscription;
import java.lang.System.Logger.Level;
import java.sql.SQLException;
import java.util.concurrent.CountDownLatch;

/** The thread that queues the confirmations that are owed, four times a second until closed. */
final class Sweeper implements Subscription {
  private static final long PAUSE_MILLIS = 250;

  private final Confirmations confirmations;
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Thread thread = new Thread(this::run, "shop-sweeper");
  private boolean failing;

  private Sweeper(Confirmations confirmations) {
    this.confirmations = confirmations;
  }

  static Sweeper start(Confirmations confirmations) {
    var sweeper = new Sweeper(confirmations);
    sweeper.thread.setDaemon(true);
    sweeper.thread.start();
    return sweeper;
  }

  /** Does not interrupt, since that would close an embedded H2 database for all its users. */
  @Override
  public void close() {
    closed.countDown();
    try {
      SECONDS.timedJoin(thread, 10);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void run() {
    try {
      while (!closed.await(PAUSE_MILLIS, MILLISECONDS)) {
        sweep();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void sweep() throws InterruptedException {
    try {
      confirmations.sweep(System.currentTimeMillis());
      failing = false;
    } catch (SQLException | RuntimeException e) {
      if (!failing) {
        System.getLogger(Sweeper.class.getName())
            .log(Level.WARNING, "confirmations are held up: {0}", e.toString());
      }
      failing = true;
    }
  }
}
