package io.governor.bench.soak;

import com.sun.management.UnixOperatingSystemMXBean;
import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.lang.management.ThreadMXBean;
import javax.management.MBeanServerConnection;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;

/** What a JVM holds at one moment. */
record Vitals(double heapMegabytes, int threads, long descriptors) {

  /** Reads a child JVM through its local management agent, after a full collection. */
  @SuppressWarnings("BanJNDI") // The address comes from our own child.
  static Vitals of(long pid) throws IOException, AttachNotSupportedException {
    try (JMXConnector connector = JMXConnectorFactory.connect(agentOf(pid))) {
      MBeanServerConnection jvm = connector.getMBeanServerConnection();
      MemoryMXBean memory = ManagementFactory.getPlatformMXBean(jvm, MemoryMXBean.class);
      memory.gc();
      return new Vitals(
          memory.getHeapMemoryUsage().getUsed() / (double) (1 << 20),
          ManagementFactory.getPlatformMXBean(jvm, ThreadMXBean.class).getThreadCount(),
          ManagementFactory.getPlatformMXBean(jvm, UnixOperatingSystemMXBean.class)
              .getOpenFileDescriptorCount());
    }
  }

  private static JMXServiceURL agentOf(long pid) throws IOException, AttachNotSupportedException {
    VirtualMachine child = VirtualMachine.attach(Long.toString(pid));
    try {
      return new JMXServiceURL(child.startLocalManagementAgent());
    } finally {
      child.detach();
    }
  }
}
