package io.governor.tomcat.budget;

import com.sun.management.OperatingSystemMXBean;
import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/** What the process has to spend. In a container, the memory is the container's. */
public record Machine(long heapBytes, long memoryBytes, long descriptors) {
  public static Machine current() {
    long descriptors =
        ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
            ? unix.getMaxFileDescriptorCount()
            : Integer.MAX_VALUE;
    var system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    return new Machine(Runtime.getRuntime().maxMemory(), system.getTotalMemorySize(), descriptors);
  }
}
