package io.governor.core.time;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/**
 * The processors that this process may use.
 *
 * @param used a clock of the time that it has spent on them, all together
 */
public record Processors(int count, Ticker used) {

  public static Processors ofThisProcess() {
    var system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    return new Processors(system.getAvailableProcessors(), system::getProcessCpuTime);
  }
}
