package io.governor.tomcat.budget;

import com.sun.management.OperatingSystemMXBean;
import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/** What the process has to spend. In a container, the memory is the container's. */
public record Machine(long heapBytes, long memoryBytes, long descriptors, int processors) {
  public static Machine current() {
    long descriptors =
        ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
            ? unix.getMaxFileDescriptorCount()
            : Integer.MAX_VALUE;
    var system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    Runtime jvm = Runtime.getRuntime();
    return new Machine(
        jvm.maxMemory(), system.getTotalMemorySize(), descriptors, jvm.availableProcessors());
  }
}
