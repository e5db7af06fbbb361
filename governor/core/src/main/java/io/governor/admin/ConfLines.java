package io.governor.admin;

import io.governor.core.admission.Gauge;
import io.governor.core.conf.Origin;
import io.governor.core.conf.Setting;
import io.governor.core.limit.Quota.OfGroup;
import io.governor.core.policy.Policy;
import io.governor.core.policy.Route;
import io.governor.core.pool.DatabaseRule;
import io.governor.core.visitor.RoomRule;
import java.io.File;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds the setting that governs a rule or a resource, and its file and line. It looks up single
 * values, because a block may be merged from several blocks that override each other.
 */
final class ConfLines {
  /**
   * A setting that governs something.
   *
   * @param key a key or a route; for a setting outside the conf, its description
   * @param place such as {@code governor.conf:12}; null if the conf does not write it
   * @param inConf whether the conf can set it
   */
  record Line(String key, @Nullable String place, boolean inConf) {
    static final Line OF_CONTAINER = new Line("the container's own number of threads", null, false);
    static final Line OF_PROVIDED_POOL =
        new Line("the pool's size, which is set outside Governor's conf,", null, false);

    Line(String key, @Nullable String place) {
      this(key, place, true);
    }
  }

  private final Policy policy;
  private final Setting conf;
  private final String folder;
  private final Optional<Gauge> threads;
  private @Nullable Map<String, Setting> flattened;

  ConfLines(Observed system, Policy policy) {
    this.policy = policy;
    conf = system.conf();
    threads = system.gauges().stream().filter(gauge -> gauge.name().equals("threads")).findFirst();
    String file = system.confStatus().file();
    folder = file.substring(0, file.lastIndexOf(File.separatorChar) + 1);
  }

  Line of(Cause cause) {
    String rule = cause.rule();
    return switch (cause.layer()) {
      case CONNECTION -> ofServer(rule);
      case DENY_LIST -> ofKey(rule);
      case GATE ->
          switch (cause.reason()) {
            case GATE_CLOSED -> ofBlock("gates." + rule, "closes", "opens");
            case OVER_RATE -> ofBlock("gates." + rule, "challenges");
            default -> ofGate(rule);
          };
      case LIMIT ->
          switch (cause.reason()) {
            case TOO_MANY_AT_ONCE -> ofQuota(cause, "concurrent");
            case BANNED -> ofBan(rule);
            case BAD_FIELD -> ofBlock("limits." + rule, "key");
            case NEVER_FITS -> ofQuota(cause, "burst", "rate");
            default -> ofQuota(cause, "rate", "burst");
          };
      case ROUTE -> ofRoute(rule, "match");
      case SWITCH -> ofRoute(rule, "switched-off");
      case CACHE -> ofRoute(rule, "cache");
      case DEGRADATION -> ofRoute(rule, "under-pressure");
      case WAITING_ROOM -> ofWaitingRoom();
      case BULKHEAD, POOL -> ofBulkhead(rule);
    };
  }

  Line ofLimit(String name) {
    return ofBlock("limits." + name, "rate", "concurrent");
  }

  /**
   * Names the length of a ban, since an edit of {@code after} would not change the bans in force.
   */
  Line ofBan(String limit) {
    return ofBlock("limits." + limit, "ban.for");
  }

  Line ofWaitingRoom() {
    return ofBlock(RoomRule.NAME, "max-visitors", "closed", "opens");
  }

  Line ofGate(String name) {
    return ofBlock("gates." + name, "captcha");
  }

  /** The database's URL, or null if the application makes the pool. */
  @Nullable Line ofDatabase(String name) {
    return isProvidedPool(name) ? null : ofBlock("databases." + name, "url");
  }

  Line ofRedis() {
    return ofKey("cluster.redis");
  }

  /** The key that sets the bulkhead's size, or the bulkhead's block if no size is written. */
  Line ofBulkhead(String name) {
    if (isProvidedPool(name)) {
      return Line.OF_PROVIDED_POOL;
    }
    return isDatabase(name)
        ? ofBlock("databases." + name, "pool")
        : ofBlock("bulkheads." + name, "max");
  }

  boolean isDatabase(String name) {
    return policy.databases().containsKey(name);
  }

  private boolean isProvidedPool(String name) {
    DatabaseRule database = policy.databases().get(name);
    return database != null && database.connection() == null;
  }

  /**
   * The line of the key in the first route that has this match and writes the key. If none does,
   * the line of the first such route.
   */
  Line ofRoute(String match, String key) {
    List<Origin> routes =
        policy.routes().stream().filter(r -> r.name().equals(match)).map(Route::origin).toList();
    String route = "the route \"" + match + "\"";
    return Optional.ofNullable(settings().get("routes")).stream()
        .flatMap(list -> list.list().stream())
        .map(Setting::flattened)
        .filter(entry -> entry.containsKey("match") && routes.contains(entry.get("match").origin()))
        .flatMap(entry -> Optional.ofNullable(entry.get(key)).stream())
        .filter(setting -> !setting.is("auto"))
        .findFirst()
        .map(setting -> line(key + " in " + route, setting.origin()))
        .orElseGet(() -> line(route, routes.isEmpty() ? null : routes.get(0)));
  }

  /** One of the server's gauges, or a key of the {@code server} block. */
  Line ofServer(String name) {
    return switch (name) {
      case "connections" -> ofKey("server.max-connections");
      case "threads", "backlog" -> ofThreads();
      case "uploads" -> ofKey("bulkheads.workers.max"); // A fixed part of the workers.
      default -> ofKey("server." + name);
    };
  }

  /** Under a filter the threads are the container's, and {@code server.max-threads} is not read. */
  private Line ofThreads() {
    return threads
        .map(Gauge::origin)
        .filter(origin -> !origin.equals(Gauge.CONTAINER))
        .map(origin -> line("server.max-threads", origin))
        .orElse(Line.OF_CONTAINER);
  }

  /**
   * The first of these keys that applied. A group inherits from its limit the keys that it leaves
   * out.
   */
  private Line ofQuota(Cause cause, String... keys) {
    String limit = "limits." + cause.rule();
    String block = cause.detail() instanceof OfGroup own ? limit + ".for." + own.group() : limit;
    return firstWritten(block, keys).orElseGet(() -> ofBlock(limit, keys));
  }

  private Optional<Line> firstWritten(String block, String... keys) {
    return Arrays.stream(keys)
        .map(key -> block + "." + key)
        .filter(settings()::containsKey)
        .findFirst()
        .map(this::ofKey);
  }

  /** The file and line, relative to the conf's folder; null if the setting is not written. */
  @Nullable String place(@Nullable Origin origin) {
    if (origin == null || !origin.isWritten()) {
      return null;
    }
    String place = origin.toString();
    return place.startsWith(folder) ? place.substring(folder.length()) : place;
  }

  /**
   * The first of these keys that the block writes. If it writes none, the line of the block's first
   * value.
   */
  private Line ofBlock(String block, String... keys) {
    return firstWritten(block, keys)
        .or(
            () ->
                settings().entrySet().stream()
                    .filter(entry -> entry.getKey().startsWith(block + "."))
                    .findFirst()
                    .map(entry -> line(block, entry.getValue().origin())))
        .orElseGet(() -> ofKey(block + "." + keys[0]));
  }

  private Line ofKey(String key) {
    Setting setting = settings().get(key);
    return line(key, setting == null ? null : setting.origin());
  }

  private Line line(String key, @Nullable Origin origin) {
    return new Line(key, place(origin));
  }

  /** A large conf takes milliseconds to flatten, and most diagnoses name no line. */
  private Map<String, Setting> settings() {
    if (flattened == null) {
      flattened = conf.flattened();
    }
    return flattened;
  }
}
