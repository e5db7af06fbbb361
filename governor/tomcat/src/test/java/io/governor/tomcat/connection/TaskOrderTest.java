package io.governor.tomcat.connection;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

final class TaskOrderTest {
  private final AtomicLong now = new AtomicLong();
  private final TaskOrder order = new TaskOrder(now::get);
  private final List<Integer> ran = new ArrayList<>();

  @Test
  void tasksThatAreInTimeKeepTheirOrderBehindTheUrgentOnes() {
    add(false, 1, 2, 3);
    add(true, 4, 5);
    now.addAndGet(TaskOrder.LATE_NANOS);

    assertThat(order.size()).isEqualTo(5);
    assertThat(runAll()).containsExactly(4, 5, 1, 2, 3);
    assertThat(order.size()).isZero();
  }

  @Test
  void oldestAndNewestTakeTurnsUntilTheOldestIsInTime() {
    add(false, 1, 2, 3);
    now.addAndGet(TaskOrder.LATE_NANOS + 1);
    add(false, 4, 5, 6, 7, 8);

    assertThat(runAll()).containsExactly(1, 8, 2, 7, 3, 4, 5, 6);
  }

  @Test
  void isBehindOnlyWhileALateTaskWaits() {
    add(false, 1);
    now.addAndGet(TaskOrder.LATE_NANOS);
    add(false, 2);
    assertThat(order.isBehind()).isFalse();

    now.incrementAndGet();
    assertThat(order.isBehind()).isTrue();

    order.next().run();
    assertThat(order.isBehind()).isFalse();
  }

  @Test
  void droppedTaskDoesNotUseUpTheTurnOfTheOldest() {
    add(false, 1, 2, 3, 4);
    now.addAndGet(TaskOrder.LATE_NANOS + 1);
    order.next().run();
    order.repeatTurnOfOldest();

    assertThat(runAll()).containsExactly(1, 2, 4, 3);
  }

  private void add(boolean isUrgent, int... numbers) {
    for (int number : numbers) {
      order.add(() -> ran.add(number), isUrgent);
    }
  }

  private List<Integer> runAll() {
    for (Runnable task; (task = order.next()) != null; ) {
      task.run();
    }
    return ran;
  }
}
