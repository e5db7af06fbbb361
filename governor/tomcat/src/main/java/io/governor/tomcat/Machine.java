package io.governor.tomcat;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/** What the process has to spend. */
public record Machine(long heapBytes, long descriptors) {
  public static Machine current() {
    long descriptors =
        ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
            ? unix.getMaxFileDescriptorCount()
            : Integer.MAX_VALUE;
    return new Machine(Runtime.getRuntime().maxMemory(), descriptors);
  }
}
