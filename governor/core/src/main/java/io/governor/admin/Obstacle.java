package io.governor.admin;

import io.governor.admin.ConfLines.Line;
import io.governor.core.admission.Gauge;
import io.governor.core.bulkhead.CapacityStatus.FlowStatus;
import io.governor.core.bulkhead.CapacityStatus.ResourceStatus;
import io.governor.core.bulkhead.ResourceKind;
import io.governor.core.bulkhead.Shortage;
import io.governor.core.http.Layer;
import io.governor.core.http.Refusal.Reason;
import org.jspecify.annotations.Nullable;

/**
 * A rule or a resource that holds requests back, in words.
 *
 * @param cardId the card that stands for it
 * @param name as the tables and the logs give it, such as {@code pool main}
 * @param subject the start of a sentence, such as {@code Limit api} or {@code Pool main is full
 *     and}
 * @param line what in the conf would change it; null if nothing would
 * @param shortage null for a rule
 * @param resource the current state of the resource that is short; null for a rule, or if it is no
 *     longer in force
 */
record Obstacle(
    CardId cardId,
    String name,
    String subject,
    @Nullable Line line,
    @Nullable Shortage shortage,
    @Nullable ResourceStatus resource) {
  /**
   * One rule of one layer. Resources of the whole server, such as threads, count as {@code
   * CONNECTION}.
   */
  record CardId(Layer layer, String rule) {
    /** The name has a space, so it cannot be the name of a limit. */
    static final CardId REDIS = new CardId(Layer.LIMIT, "Redis server");
  }

  static Obstacle ofRule(Cause cause, ConfLines lines) {
    String subject =
        switch (cause.layer()) {
          case CONNECTION -> "The connection layer";
          case DENY_LIST -> "The deny list";
          case ROUTE -> "A route's regular expression";
          case GATE -> "Gate " + cause.rule();
          case LIMIT ->
              "Limit "
                  + cause.rule()
                  + (cause.reason() == Reason.BANNED ? " has banned clients and" : "");
          case SWITCH -> "A switched-off route";
          case CACHE -> "The cache";
          case DEGRADATION -> "Degradation";
          case WAITING_ROOM -> "The waiting room";
          case BULKHEAD -> "Bulkhead " + cause.rule();
          case POOL -> "Pool " + cause.rule();
        };
    var cardId = new CardId(cause.layer(), cause.rule());
    return new Obstacle(cardId, cause.refuser(), subject, lines.of(cause), null, null);
  }

  static Obstacle ofOutage(String database, ConfLines lines) {
    String subject = "Database " + database + " is out of reach";
    var cardId = new CardId(Layer.POOL, database);
    return new Obstacle(
        cardId, "database " + database, subject, lines.ofDatabase(database), null, null);
  }

  static Obstacle ofRedisOutage(ConfLines lines) {
    return new Obstacle(
        CardId.REDIS, "Redis", "Redis is out of reach", lines.ofRedis(), null, null);
  }

  /** A shared limit or a gate that is stricter than the conf says, because Redis is down. */
  static Obstacle ofRuleWithoutRedis(Cause cause, ConfLines lines) {
    String subject =
        cause.layer() == Layer.GATE
            ? "gate %s cannot record passes, and"
            : "limit %s is reduced to this node's share, and";
    return new Obstacle(
        new CardId(cause.layer(), cause.rule()),
        cause.refuser(),
        "Redis is out of reach, so " + subject.formatted(cause.rule()),
        lines.ofRedis(),
        null,
        null);
  }

  static Obstacle ofFullServer(Gauge gauge, ConfLines lines) {
    String name = gauge.name();
    String subject = "The server is at its budget of %d for %s".formatted(gauge.budget(), name);
    return new Obstacle(
        new CardId(Layer.CONNECTION, name), name, subject, lines.ofServer(name), null, null);
  }

  /** The obstacle for a shortage that holds back the requests of the given bulkhead. */
  static Obstacle ofShortage(
      Shortage shortage, String heldBulkhead, @Nullable ResourceStatus resource, ConfLines lines) {
    String name = shortage.name();
    String refuser = shortage.refuser(heldBulkhead);
    String reservedFor = shortage.reservedFor();
    if (reservedFor != null) {
      return new Obstacle(
          new CardId(Layer.ROUTE, reservedFor),
          refuser,
          (lines.isDatabase(heldBulkhead) ? "Pool " : "Bulkhead ")
              + heldBulkhead
              + " is full but for a reserve, and",
          lines.ofRoute(reservedFor, "reserve"),
          shortage,
          resource);
    }
    CardId cardId =
        switch (shortage.kind()) {
          case ROUTE_MAX -> new CardId(Layer.ROUTE, name);
          case BULKHEAD -> new CardId(Layer.BULKHEAD, name);
          case POOL -> new CardId(Layer.POOL, name);
          case THREADS, PROCESSORS, HEAP -> new CardId(Layer.CONNECTION, name);
          case CONTENTION ->
              new CardId(
                  lines.isDatabase(heldBulkhead) ? Layer.POOL : Layer.BULKHEAD, heldBulkhead);
        };
    Line line =
        switch (shortage.kind()) {
          case ROUTE_MAX -> new Line("its max", lines.ofRoute(name, "max").place());
          case BULKHEAD, POOL -> lines.ofBulkhead(name);
          case THREADS -> lines.ofServer(name);
          case PROCESSORS, HEAP, CONTENTION -> null;
        };
    String subject = subjectOf(shortage, heldBulkhead, lines);
    return new Obstacle(cardId, refuser, subject, line, shortage, resource);
  }

  /** Where its line stands; null if it has none, or that is left to its default. */
  @Nullable String place() {
    return line == null ? null : line.place();
  }

  /**
   * The flow that asks for most of the short resource. It is null for a route's max, which names
   * its route already.
   */
  @Nullable FlowStatus heaviestFlow() {
    return resource == null || resource.kind() == ResourceKind.ROUTE_MAX
        ? null
        : resource.heaviest();
  }

  private static String subjectOf(Shortage shortage, String heldBulkhead, ConfLines lines) {
    String name = shortage.name();
    return switch (shortage.kind()) {
      case ROUTE_MAX -> "Route " + name + state(shortage, "is full", "permits");
      case BULKHEAD -> "Bulkhead " + name + state(shortage, "is full", "permits");
      case POOL -> "Pool " + name + state(shortage, "is full", "connections");
      case THREADS -> "The server" + state(shortage, "is out of threads", "threads");
      case PROCESSORS -> "The server is out of processor time and";
      case HEAP -> "The server is short of heap and";
      case CONTENTION ->
          shortage.isOfHiddenPool()
              ? "A pool of the application's own" + state(shortage, "is full", "connections")
              : lines.isDatabase(heldBulkhead)
                  ? "Database "
                      + heldBulkhead
                      + " serves no more with more connections, so Governor"
                  : "The application serves no more with more threads, so Governor";
    };
  }

  private static String state(Shortage shortage, String full, String units) {
    return shortage.partlyFree()
        ? " keeps its last " + units + " for quicker requests, and"
        : " " + full + " and";
  }
}
