package io.governor.core.limit;

import io.governor.core.client.Group;
import io.governor.core.conf.Block;
import io.governor.core.conf.ConfFile;
import io.governor.core.conf.Mode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.IntStream;

/** Short ways for tests to make limits and charge them. */
public final class Limits {
  public static final long HEAP = 512L << 20;

  private Limits() {}

  /** The limits of a conf that has {@code limits} and perhaps {@code groups}. */
  public static List<LimitRule> rules(String conf) {
    Block root = ConfFile.parse(conf).block("limits", "groups");
    var groups = new LinkedHashMap<String, Group>();
    root.section("groups").named().forEach((name, s) -> groups.put(name, Group.read(name, s)));
    return root.section("limits").named().entrySet().stream()
        .map(limit -> LimitRule.read(limit.getKey(), limit.getValue(), Mode.ENFORCE, groups))
        .toList();
  }

  /** Loads, or reloads, a conf whose only limit is a shared one named {@code api}. */
  public static Limiter load(Limiters limiters, String settings) {
    return limiters.adopt(rules("limits.api { shared = true, " + settings + " }")).get("api");
  }

  public static Charge charge(Limiter limiter, String key) {
    return charge(limiter, key, 1);
  }

  public static Charge charge(Limiter limiter, String key, long cost) {
    Quota quota = limiter.rule().quota();
    return limiter.charge(key, quota, cost, quota.waitNanos());
  }

  /** How many of so many requests are admitted. */
  public static long admitted(Limiter limiter, String key, int requests) {
    return IntStream.range(0, requests).filter(i -> charge(limiter, key).refusal() == null).count();
  }
}
