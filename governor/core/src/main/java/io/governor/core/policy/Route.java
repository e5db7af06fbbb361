package io.governor.core.policy;

import io.governor.core.bulkhead.BulkheadRule;
import io.governor.core.bulkhead.Priority;
import io.governor.core.bulkhead.Waiting;
import io.governor.core.cache.CacheRule;
import io.governor.core.conf.Block;
import io.governor.core.conf.Origin;
import io.governor.core.conf.Setting;
import io.governor.core.gate.GateRule;
import io.governor.core.limit.LimitRule;
import io.governor.core.route.Hosts;
import io.governor.core.route.Match;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One entry of {@code routes}. Null stands for a setting that the route leaves to others. */
public record Route(
    Match match,
    Origin origin,
    @Nullable Boolean exempt,
    List<LimitRule> limits,
    List<LimitRule> skippedLimits,
    Cost cost,
    @Nullable GateRule gate,
    @Nullable String bulkhead,
    @Nullable Priority priority,
    @Nullable Integer reserve,
    @Nullable Integer max,
    Waiting waiting,
    @Nullable Boolean waitingRoom,
    @Nullable Shedding underPressure,
    @Nullable Boolean switchedOff,
    @Nullable Fallback fallback,
    @Nullable CacheRule cache) {

  static Route read(
      Setting setting,
      Map<String, LimitRule> limits,
      Map<String, GateRule> gates,
      Map<String, BulkheadRule> bulkheads) {
    Block block =
        setting.block(
            "match",
            "host",
            "exempt",
            "limits",
            "skip-limits",
            "cost",
            "gate",
            "bulkhead",
            "priority",
            "reserve",
            "max",
            "queue",
            "wait",
            "waiting-room",
            "under-pressure",
            "switched-off",
            "fallback",
            "cache");
    var hosts = new Hosts(block.list("host").stream().map(s -> s.parse(Hosts::parse)).toList());
    var route =
        new Route(
            block
                .require("match")
                .once("give each route its own braces")
                .parse(text -> Match.parse(text, hosts)),
            block.require("match").origin(),
            optional(block, "exempt", Setting::flag),
            block.list("limits").stream().map(s -> s.reference("limit", limits)).toList(),
            block.list("skip-limits").stream().map(s -> s.reference("limit", limits)).toList(),
            block.find("cost").map(Cost::read).orElse(Cost.ONE),
            optional(block, "gate", s -> s.reference("gate", gates)),
            optional(block, "bulkhead", s -> s.reference("bulkhead", bulkheads).name()),
            optional(block, "priority", s -> s.choice(Priority.class)),
            optional(block, "reserve", s -> s.count(0, BulkheadRule.LARGEST)),
            block.unlessAuto("max").map(s -> s.count(1, BulkheadRule.LARGEST)).orElse(null),
            Waiting.read(block),
            optional(block, "waiting-room", Setting::flag),
            optional(block, "under-pressure", s -> s.parse(Shedding::parse)),
            optional(block, "switched-off", Setting::flag),
            optional(block, "fallback", Fallback::read),
            optional(block, "cache", CacheRule::read));
    route.checkForContradictions(block);
    return route;
  }

  /** The route's match, which is its name in refusals, meters and the status. */
  public String name() {
    return match.toString();
  }

  private void checkForContradictions(Block block) {
    if (limits.isEmpty() && block.find("cost").isPresent()) {
      throw block.require("cost").mistake("applies to the limits on this route, and it names none");
    }
    if (limits.stream().anyMatch(skippedLimits::contains)) {
      throw block
          .require("skip-limits")
          .mistake("names a limit that this route also has in \"limits\"");
    }
    if (reserve != null && max != null && reserve > max) {
      throw block.require("reserve").mistake("is above this route's max of " + max);
    }
    if (cache != null && !match.acceptsMethod("HEAD")) { // Whatever accepts GET accepts HEAD.
      throw block
          .require("cache")
          .mistake("applies to GET and HEAD, and this route matches neither");
    }
    if (Boolean.TRUE.equals(exempt)) {
      for (String key : List.of("limits", "bulkhead", "reserve", "max", "under-pressure")) {
        if (block.find(key).isPresent()) {
          throw block.require(key).mistake("would have no effect, since the route is exempt");
        }
      }
    }
  }

  private static <T> @Nullable T optional(Block block, String key, Function<Setting, T> reader) {
    return block.find(key).map(reader).orElse(null);
  }
}
