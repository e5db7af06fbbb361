package io.governor.core.time;

import com.sun.management.OperatingSystemMXBean;
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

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
  public ThreadVitals currentThread() {
    return new JvmThread(Thread.currentThread(), threads);
  }

  /** Java 17 has no {@code Thread.isVirtual} to compile against. */
  public static boolean isOnVirtualThread() {
    return isVirtual(Thread.currentThread());
  }

  private static boolean isVirtual(Thread thread) {
    return thread.getClass().getName().equals("java.lang.VirtualThread");
  }

  private record JvmThread(Thread thread, ThreadMXBean threads) implements ThreadVitals {
    /** The methods that lend in JDBC and in Commons Pool, which Jedis and others build on. */
    private static final Set<String> LENDING = Set.of("getConnection", "borrowObject");

    @Override
    public boolean isVirtual() {
      return JvmVitals.isVirtual(thread);
    }

    @Override
    public long processorNanos() {
      return threads.getThreadCpuTime(thread.getId());
    }

    @Override
    public long allocatedBytes() {
      return threads.getThreadAllocatedBytes(thread.getId());
    }

    @Override
    public int blocker() {
      return System.identityHashCode(LockSupport.getBlocker(thread));
    }

    @Override
    public boolean isBorrowing() {
      return Stream.of(thread.getStackTrace())
          .anyMatch(frame -> LENDING.contains(frame.getMethodName()));
    }
  }
}
