package io.governor.tomcat;

import io.governor.core.conf.Origin;
import io.governor.core.conf.Setting;

/** One number of the budget, and how it came about. */
public record Allotment(int value, String reason, Origin origin) {
  static Allotment written(Setting setting, int most) {
    return new Allotment(setting.count(1, most), "set at " + setting.origin(), setting.origin());
  }

  static Allotment derived(long value, String reason) {
    return new Allotment(Math.toIntExact(value), reason, new Origin("auto", 0));
  }
}
