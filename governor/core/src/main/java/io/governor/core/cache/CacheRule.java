package io.governor.core.cache;

import io.governor.core.conf.Block;
import io.governor.core.conf.Setting;
import io.governor.core.conf.Units;
import java.time.Duration;

/**
 * A route's {@code cache} block.
 *
 * @param ttl how long a response is fresh, at most
 * @param stale how long after that it may stand in for one that cannot be had
 */
public record CacheRule(Duration ttl, Duration stale, boolean ignoreCookies) {
  public static CacheRule read(Setting setting) {
    Block block = setting.block("ttl", "stale", "ignore-cookies");
    Duration ttl = block.find("ttl").map(Setting::duration).orElse(Duration.ofSeconds(1));
    Duration stale = block.find("stale").map(Setting::duration).orElse(Duration.ZERO);
    if (ttl.isZero() && stale.isZero()) {
      throw block.mistake("keeps nothing: give \"ttl\" or \"stale\" a time above zero");
    }
    return new CacheRule(ttl, stale, block.flag("ignore-cookies"));
  }

  /** The rule in one line, for {@code explain}. */
  public String describe() {
    return "fresh for "
        + Units.show(ttl)
        + (stale.isZero() ? "" : ", then stale for " + Units.show(stale))
        + (ignoreCookies ? ", whatever cookies a request has" : "");
  }
}
