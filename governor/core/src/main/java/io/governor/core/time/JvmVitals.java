package io.governor.core.time;

import com.sun.management.OperatingSystemMXBean;
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/** This JVM's vitals. In a container, they are the container's. Thread-safe. */
public final class JvmVitals implements Vitals {
  private final OperatingSystemMXBean system =
      ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
  private final ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
  private final Runtime runtime = Runtime.getRuntime();
  private final int processors = runtime.availableProcessors();

  @Override
  public int processors() {
    return processors;
  }

  @Override
  public long processNanos() {
    return system.getProcessCpuTime();
  }

  @Override
  public double machineLoad() {
    return system.getCpuLoad();
  }

  @Override
  public long maxHeapBytes() {
    return runtime.maxMemory();
  }

  @Override
  public long usedHeapBytes() {
    return runtime.totalMemory() - runtime.freeMemory();
  }

  @Override
  public long currentThread() {
    return Thread.currentThread().getId();
  }

  @Override
  public boolean isCurrentThreadVirtual() {
    return isOnVirtualThread();
  }

  /** Java 17 has no {@code Thread.isVirtual} to compile against. */
  public static boolean isOnVirtualThread() {
    return Thread.currentThread().getClass().getName().equals("java.lang.VirtualThread");
  }

  @Override
  public long processorNanosOf(long thread) {
    return threads.getThreadCpuTime(thread);
  }

  @Override
  public long allocatedBytesOf(long thread) {
    return threads.getThreadAllocatedBytes(thread);
  }
}
