package io.governor.runtime;

import io.governor.admin.AdminSettings;
import io.governor.core.conf.Block;
import io.governor.core.conf.Setting;
import io.governor.core.conf.Sources;
import io.governor.core.policy.Policy;
import io.governor.core.policy.PolicyReader;
import io.governor.queue.table.QueueRule;
import io.governor.redis.ClusterSettings;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A whole conf, checked. The blocks {@code server} and {@code apps} are left in {@code top} for the
 * adapter that they concern.
 *
 * @param mostBlocked how many threads may be blocked in waiting at once
 */
public record Conf(
    Setting whole,
    Block top,
    Policy policy,
    List<QueueRule> queues,
    AdminSettings admin,
    ClusterSettings cluster,
    int mostBlocked) {
  private static final List<String> OWN_KEYS =
      List.of("server", "apps", "filter", "admin", "queues", "cluster");
  private static final Pattern READ_AT_START =
      Pattern.compile(
          "(admin|cluster)\\..*|databases\\.[^.]+\\.(url|user|password|jndi|hikari\\..*)");
  private static final int DEFAULT_MOST_BLOCKED = 50;

  /** Reads a conf by itself, to look at and not to run. */
  public static Conf read(ConfSource source, Map<String, Integer> providedPools) {
    return read(source.reader().apply(new Sources(source.file())), providedPools, false);
  }

  /**
   * Reads a conf.
   *
   * @param providedPools the sizes, by name, of pools that the application brings
   * @param dryRun whether to read it as if it said {@code mode = dry-run}
   */
  public static Conf read(Setting whole, Map<String, Integer> providedPools, boolean dryRun) {
    Block top =
        whole.block(
            Stream.concat(PolicyReader.KEYS.stream(), OWN_KEYS.stream()).toArray(String[]::new));
    Policy policy = PolicyReader.read(top, providedPools, dryRun);
    List<QueueRule> queues =
        top.section("queues").named().entrySet().stream()
            .map(
                e ->
                    QueueSettings.read(
                        e.getKey(),
                        e.getValue(),
                        policy.databases().keySet(),
                        policy.limits().keySet()))
            .toList();
    int mostBlocked =
        top.section("filter")
            .block("max-waiting")
            .unlessAuto("max-waiting")
            .map(s -> s.count(0, 1_000_000))
            .orElse(DEFAULT_MOST_BLOCKED);
    AdminSettings admin = AdminSettings.read(top.section("admin"));
    return new Conf(
        whole, top, policy, queues, admin, ClusterSettings.read(top, policy), mostBlocked);
  }

  /** Whether an edit of this dotted key needs a restart, on whatever host. */
  public static boolean isReadAtStart(String key) {
    return READ_AT_START.matcher(key).matches();
  }

  /** The dotted keys whose values differ between this conf and another. */
  Set<String> keysChangedIn(Conf other) {
    Map<String, Setting> before = whole.flattened();
    Map<String, Setting> after = other.whole.flattened();
    var keys = new TreeSet<>(before.keySet());
    keys.addAll(after.keySet());
    before.forEach(
        (key, value) -> {
          Setting now = after.get(key);
          if (now != null && now.sameAs(value)) {
            keys.remove(key);
          }
        });
    return keys;
  }
}
