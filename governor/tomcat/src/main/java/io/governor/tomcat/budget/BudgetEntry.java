package io.governor.tomcat.budget;

import io.governor.core.conf.Origin;
import io.governor.core.conf.Setting;

/** One number of the budget, and how it came about. */
public record BudgetEntry(int value, String reason, Origin origin) {
  static BudgetEntry written(Setting setting, int most) {
    return new BudgetEntry(setting.count(1, most), "set at " + setting.origin(), setting.origin());
  }

  static BudgetEntry derived(long value, String reason) {
    return new BudgetEntry(Math.toIntExact(value), reason, new Origin("auto", 0));
  }
}
