package io.governor.core.limit;

import io.governor.core.client.Client;
import io.governor.core.client.Group;
import io.governor.core.client.Key;
import io.governor.core.conf.Block;
import io.governor.core.conf.Mode;
import io.governor.core.conf.Origin;
import io.governor.core.conf.Setting;
import io.governor.core.http.Request;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One limit as the conf gives it. Immutable. */
public final class LimitRule {
  private final String name;
  private final Origin origin;
  private final Key key;
  private final Mode mode;
  private final boolean shared;
  private final Quota quota;
  private final @Nullable Failures failures;
  private final @Nullable BanRule ban;
  private final List<Group> groups;
  private final Map<String, Quota> groupQuotas = new LinkedHashMap<>();

  private LimitRule(String name, Block block, Mode confMode, Map<String, Group> known) {
    this.name = name;
    origin = block.origin();
    key = Key.read(block.list("key"));
    mode = confMode.unlessSetIn(block);
    shared = block.flag("shared");
    Algorithm algorithm =
        block.find("algorithm").map(s -> s.choice(Algorithm.class)).orElse(Algorithm.TOKEN_BUCKET);
    var settings = new QuotaSettings(name, algorithm, block);
    quota = settings.read("", block);
    failures = block.find("count").map(Failures::read).orElse(null);
    if (failures != null && quota.allowance() == null) {
      throw block.require("count").mistake("has no meaning without a \"rate\"");
    }
    ban = block.find("ban").map(s -> BanRule.read(s, key, known)).orElse(null);
    var named = new ArrayList<Group>();
    for (Map.Entry<String, Setting> entry : block.section("for").named().entrySet()) {
      Group group = known.get(entry.getKey());
      if (group == null) {
        throw entry.getValue().unknown("group", entry.getKey(), known.keySet());
      }
      Block numbers = entry.getValue().block("rate", "burst", "concurrent", "wait");
      groupQuotas.put(group.name(), settings.read(group.name(), numbers));
      named.add(group);
    }
    groups = List.copyOf(named);
  }

  public static LimitRule read(
      String name, Setting setting, Mode confMode, Map<String, Group> groups) {
    Block block =
        setting.block(
            "key",
            "rate",
            "burst",
            "algorithm",
            "concurrent",
            "wait",
            "shared",
            "mode",
            "for",
            "count",
            "ban");
    return new LimitRule(name, block, confMode, groups);
  }

  public String name() {
    return name;
  }

  public Origin origin() {
    return origin;
  }

  public Key key() {
    return key;
  }

  public Mode mode() {
    return mode;
  }

  public boolean shared() {
    return shared;
  }

  /** The answers that alone are counted; null if every request is. */
  public @Nullable Failures failures() {
    return failures;
  }

  public @Nullable BanRule ban() {
    return ban;
  }

  /** The numbers for a client in none of the groups. */
  public Quota quota() {
    return quota;
  }

  /** The numbers of the first group, in the order written, that includes the request. */
  public Quota quotaFor(Request request, Client client, String route) {
    for (Group group : groups) {
      if (group.includes(request, client, route)) {
        return quotaOf(group.name());
      }
    }
    return quota;
  }

  /** The numbers of a group, which are the limit's own unless it names that group. */
  public Quota quotaOf(String group) {
    return groupQuotas.getOrDefault(group, quota);
  }

  /** The groups that have numbers of their own. */
  public List<Group> groups() {
    return groups;
  }

  /** The whole rule on one line. */
  public String describe() {
    var text = new StringBuilder(quota.toString());
    text.append(key.parts().isEmpty() ? ", for everyone together" : ", by " + key);
    text.append(shared ? ", shared" : "").append(mode == Mode.DRY_RUN ? ", dry run" : "");
    text.append(failures == null ? "" : ", counting only " + failures);
    groupQuotas.forEach((group, numbers) -> text.append("; for " + group + ": " + numbers));
    text.append(ban == null ? "" : "; " + ban);
    return text.toString();
  }

  List<Quota> quotas() {
    var all = new ArrayList<>(List.of(quota));
    all.addAll(groupQuotas.values());
    return all;
  }
}
