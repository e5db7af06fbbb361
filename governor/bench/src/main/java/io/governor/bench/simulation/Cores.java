package io.governor.bench.simulation;

import static java.util.Comparator.comparingDouble;

import io.governor.core.time.Scheduler;
import java.util.PriorityQueue;

/** Processors that are shared equally among all that want them. */
final class Cores {
  private record Job(double doneAt, Runnable then) {}

  private final VirtualClock clock;
  private final int count;
  private final PriorityQueue<Job> jobs = new PriorityQueue<>(comparingDouble(Job::doneAt));
  private Scheduler.Alarm alarm = () -> {};

  /** The time that a job would have got, had it run since the start. */
  private double progress;

  private double used;
  private double updatedAt;

  Cores(VirtualClock clock, int count) {
    this.clock = clock;
    this.count = count;
  }

  void compute(double seconds, Runnable then) {
    if (seconds > 0) {
      jobs.add(new Job(progress() + seconds, then));
      awaitFirst();
    } else {
      then.run();
    }
  }

  double progress() {
    double elapsed = clock.seconds() - updatedAt;
    progress += elapsed * speed();
    used += elapsed * Math.min(count, jobs.size());
    updatedAt = clock.seconds();
    return progress;
  }

  double usedSeconds() {
    progress();
    return used;
  }

  private double speed() {
    return jobs.size() <= count ? 1 : (double) count / jobs.size();
  }

  private void awaitFirst() {
    alarm.cancel();
    if (!jobs.isEmpty()) {
      double left = Math.max(0, jobs.element().doneAt - progress) / speed();
      alarm = clock.after((long) Math.ceil(left * 1e9), this::finishFirst);
    }
  }

  private void finishFirst() {
    progress();
    Job first = jobs.remove();
    awaitFirst();
    first.then.run();
  }
}
