package io.governor.core.bulkhead;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.governor.core.bulkhead.BulkheadRule.Kind;
import io.governor.core.conf.Mode;
import io.governor.core.conf.Origin;
import io.governor.core.time.IdleVitals;
import io.governor.core.time.Scheduler;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jetbrains.lincheck.Lincheck;
import org.junit.jupiter.api.Test;

/** Lets Lincheck choose the interleavings of the races that a small bulkhead can meet. */
class BulkheadLincheckTest {
  private static final int INTERLEAVINGS = 40;
  private static final Duration WAIT = Duration.ofMillis(10);

  /**
   * Holds the bulkhead's one timer. Lincheck cannot look into the JDK's comparators in ManualTime.
   */
  private static final class Timer implements Scheduler {
    private volatile long now;
    private volatile Runnable task;

    @Override
    public long nanos() {
      return now;
    }

    @Override
    public Alarm after(long delayNanos, Runnable next) {
      task = next;
      return () -> {};
    }

    void fireAt(Duration time) {
      now = time.toNanos();
      task.run();
    }
  }

  private static final class Scene {
    final Timer time = new Timer();
    final WaitSlots room = new WaitSlots(2);
    final Bulkheads bulkheads = configured(new Bulkheads(room, time, new IdleVitals(), 1), 1);
    final Ticket holder = enter();
    final Ticket waiter = enter();

    Ticket enter() {
      return bulkheads.enter("db", true);
    }

    /**
     * What the status reports. Making a whole status under Lincheck would take most of the time.
     */
    int running() {
      return (int) holder.bulkhead.permits.load;
    }

    void checkAllComesBack(Ticket... others) {
      waiter.close();
      List.of(others).forEach(Ticket::close);
      assertEquals(0, running());
      assertEquals(0, room.taken());
    }
  }

  @Test
  void waiterRunsOrIsRefusedWhenAReleaseMeetsItsDeadline() {
    Lincheck.runConcurrentTest(
        INTERLEAVINGS,
        () -> {
          var scene = new Scene();
          race(scene.holder::close, () -> scene.time.fireAt(WAIT));
          assertTrue(scene.waiter.decided().isDone());
          assertNotEquals(scene.waiter.isGranted(), scene.waiter.refusal() != null);
          scene.checkAllComesBack();
        });
  }

  @Test
  void permitReachesANewcomerWhenItsHolderEndsTwiceAndTheWaiterLeaves() {
    Lincheck.runConcurrentTest(
        INTERLEAVINGS,
        () -> {
          var scene = new Scene();
          var newcomer = new AtomicReference<Ticket>();
          race(
              () -> {
                scene.holder.close();
                scene.waiter.close();
              },
              () -> {
                newcomer.set(scene.enter());
                scene.holder.close();
              });
          assertTrue(newcomer.get().isGranted() && newcomer.get().decided().isDone());
          assertEquals(1, scene.running());
          scene.checkAllComesBack(newcomer.get());
        });
  }

  @Test
  void permitTakenWithoutTheLockComesBackOnceWhenItsCounterCloses() {
    Lincheck.runConcurrentTest(
        INTERLEAVINGS,
        () -> {
          var bulkheads =
              configured(new Bulkheads(new WaitSlots(2), new Timer(), new IdleVitals(), 1), 2);
          bulkheads.enter("db", true).finish();
          Ticket holder = bulkheads.enter("db", true);
          Runnable release = bulkheads.tryEnterWithoutLock("db");
          var newcomer = new AtomicReference<Ticket>();

          race(release, () -> newcomer.set(bulkheads.enter("db", true)));

          assertTrue(newcomer.get().isGranted());
          assertEquals(2, holder.bulkhead.permits.load);
        });
  }

  private static Bulkheads configured(Bulkheads bulkheads, int max) {
    var rule =
        new BulkheadRule(
            "db", new Origin("test", 0), Kind.EXACT, max, new Waiting(2, WAIT), Mode.ENFORCE);
    bulkheads.configure(List.of(rule), List.of(), new ThreadLimit(1, 1), Mode.ENFORCE);
    return bulkheads;
  }

  private static void race(Runnable one, Runnable other) {
    var thread = new Thread(one);
    thread.start();
    other.run();
    try {
      thread.join();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
