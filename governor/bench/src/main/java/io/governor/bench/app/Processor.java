package io.governor.bench.app;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

/** The application's computing. */
public final class Processor {
  private Processor() {}

  /** Uses up processor time, not wall time: like real work, it takes longer among rivals. */
  public static void compute(int millis) {
    if (millis > 0) {
      ThreadMXBean threads = ManagementFactory.getThreadMXBean();
      long doneNanos = threads.getCurrentThreadCpuTime() + millis * 1_000_000L;
      while (threads.getCurrentThreadCpuTime() < doneNanos) {
        // Reading a thread's clock enters the scheduler, so most of the time passes between reads.
        long lapNanos = System.nanoTime();
        while (System.nanoTime() - lapNanos < 50_000) {
          Thread.onSpinWait();
        }
      }
    }
  }
}
