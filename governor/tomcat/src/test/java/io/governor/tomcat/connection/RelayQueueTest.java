package io.governor.tomcat.connection;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Phaser;
import java.util.concurrent.Semaphore;
import org.apache.tomcat.util.threads.ThreadPoolExecutor;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
final class RelayQueueTest {
  private static final int THREADS = 16;

  private final RelayQueue queue = new RelayQueue();
  private final ThreadPoolExecutor workers = queue.newPool(2, THREADS, 60_000, Thread::new);

  @AfterEach
  void idleWorkersEndWithThePool() throws InterruptedException {
    workers.shutdown();
    assertThat(workers.awaitTermination(30, SECONDS)).isTrue();
  }

  @Test
  void noTaskWaitsBehindOnesThatBlock() throws InterruptedException {
    for (int round = 0; round < 200; round++) {
      var together = new Phaser(THREADS);
      var done = new CountDownLatch(THREADS);
      for (int i = 0; i < THREADS; i++) {
        workers.execute(
            () -> {
              together.arriveAndAwaitAdvance();
              done.countDown();
            });
      }
      assertThat(done.await(30, SECONDS)).as("round %d", round).isTrue();
    }
  }

  @Test
  void noWorkerIsStartedWhileManyDecideAndOneIsAsSoonAsADecisionEnds() throws InterruptedException {
    var release = new CountDownLatch(1);
    var busy = new CountDownLatch(2);
    for (int i = 0; i < 2; i++) {
      var unused =
          workers.submit(
              () -> {
                busy.countDown();
                return release.await(30, SECONDS);
              });
    }
    busy.await();
    int threads = workers.getPoolSize();
    for (int i = 0; i < RelayQueue.MOST_DECIDING; i++) {
      queue.beginDeciding();
    }
    var ran = new CountDownLatch(1);
    workers.execute(ran::countDown);
    assertThat(workers.getPoolSize()).isEqualTo(threads);

    queue.endDeciding();
    assertThat(ran.await(30, SECONDS)).isTrue();
    release.countDown();
  }

  @Test
  void noTaskIsMissedByWorkersThatAreFallingAsleepOrTimingOut() throws InterruptedException {
    workers.setKeepAliveTime(1, MILLISECONDS);
    var done = new Semaphore(0);
    for (int round = 0; round < 10_000; round++) {
      int tasks = 1 + round % 3;
      for (int i = 0; i < tasks; i++) {
        workers.execute(done::release);
      }
      assertThat(done.tryAcquire(tasks, 30, SECONDS)).as("round %d", round).isTrue();
    }
  }
}
