package io.governor.bench.cost;

import static java.util.stream.Collectors.joining;

import io.governor.core.conf.Words;
import java.util.Collection;

/** One thing that Governor does for a request, on a path of its own. */
enum Feature {
  EXEMPT("an exempt route", "exempt = true", ""),
  LEARNED("no route", "", ""),
  PAGE("a browser's page, with no route", "", ""),
  PAGE_WITHOUT_ROOM("the same, with `waiting-room = false`", "waiting-room = false", ""),
  BULKHEAD("a bulkhead", "bulkhead = pages", "bulkheads.pages.max = 100"),
  TOKEN_BUCKET("a token bucket", "key = account, rate = \"1000/h\""),
  LEAKY_BUCKET("a leaky bucket", "key = account, rate = \"1000/s\", algorithm = leaky-bucket"),
  FIXED_WINDOW("a fixed window", "key = account, rate = \"1000/h\", algorithm = fixed-window"),
  SLIDING_LOG("a sliding log", "key = account, rate = \"1000/10s\", algorithm = sliding-log"),
  FAILURES("a limit that counts by status", "key = account, rate = \"9/h\", count.status = [401]"),
  FORM("a limit by a field of a posted form", "key = \"form:user\", rate = \"1000/h\""),
  SHARED("a limit in Redis", "key = account, rate = \"1000/h\", shared = true"),
  REFUSED("a limit's refusal", "rate = \"1/day\""),
  /** Every other request is then looked up among the bans. */
  BANNED("a ban's refusal", "key = account, rate = \"1/day\", ban { after = \"1/h\", for = 1h }"),
  OVERLOADED("a full bulkhead's refusal", "bulkhead = one", "bulkheads.one { max = 1, wait = 0s }"),
  POLL("a waiter's poll", "", ""),
  /** The limit is a tenth above the load, so nine requests in ten wait, for about a millisecond. */
  WAITING("a wait", "rate = ${pace}, burst = 1000, algorithm = leaky-bucket"),
  CACHE_HIT("a cache hit", "cache.ttl = 1h", ""),
  CHALLENGE("a gate's challenge", "gate = puzzle", "gates.puzzle.challenges = \"1000000/s\""),
  HIDDEN_PATH(
      "a hidden path, spent in Redis",
      "gate = sale",
      "gates.sale { captcha = off, hidden-path { ttl = 1h, uses = 10000 } }"),
  QUEUE(
      "a queue's put and delivery",
      "",
      "databases.texts.url = \"jdbc:h2:mem:texts\", queues.texts { database = texts, batch = 100 }");

  final String description;
  private final String route;
  private final String rules;

  Feature(String description, String route, String rules) {
    this.description = description;
    this.route = route;
    this.rules = rules;
  }

  Feature(String description, String limit) {
    this(description, "limits = [NAME]", "limits.NAME { " + limit + " }");
  }

  /** The conf for these features, when each gets so many requests a second. */
  static String conf(Collection<Feature> features, int perSecond) {
    return features.stream()
        .map(Feature::conf)
        .collect(joining("\n", "filter.max-waiting = 150\n", "\n"))
        .replace("${pace}", "\"" + (perSecond + perSecond / 10) + "/s\"");
  }

  /** What a client asks for. */
  String target() {
    return switch (this) {
      case CHALLENGE -> "/.governor/gates/puzzle";
      case OVERLOADED -> path() + "?sleep=100";
      default -> path();
    };
  }

  /** These set the waiting room to work, which would change what the others cost. */
  boolean isTimedWithALine() {
    return this == OVERLOADED || this == POLL;
  }

  boolean refuses() {
    return this == REFUSED || this == BANNED || this == OVERLOADED || this == POLL;
  }

  @Override
  public String toString() {
    return Words.of(this);
  }

  private String path() {
    return switch (this) {
      case CACHE_HIT -> "/catalogue";
      case QUEUE -> "/enqueue";
      default -> "/order/" + this;
    };
  }

  private String conf() {
    String routing =
        route.isEmpty() ? "" : "\nroutes += { match = \"%s\", %s }".formatted(path(), route);
    return (rules + routing).replace("NAME", toString());
  }
}
