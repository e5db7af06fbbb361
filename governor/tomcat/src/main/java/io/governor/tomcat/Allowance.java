package io.governor.tomcat;

import io.governor.core.conf.Origin;
import io.governor.core.conf.Setting;

/** One number of the budget, and how it came about. */
public record Allowance(int value, String reason, Origin origin) {
  static Allowance written(Setting setting, int most) {
    return new Allowance(setting.count(1, most), "set at " + setting.origin(), setting.origin());
  }

  static Allowance derived(long value, String reason) {
    return new Allowance(Math.toIntExact(value), reason, new Origin("auto", 0));
  }
}
