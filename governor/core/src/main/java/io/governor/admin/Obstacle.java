package io.governor.admin;

import io.governor.admin.ConfLines.Line;
import io.governor.core.bulkhead.CapacityStatus.ResourceStatus;
import io.governor.core.http.Layer;
import org.jspecify.annotations.Nullable;

/**
 * A rule or a resource that holds requests back, in words.
 *
 * @param spot the card that stands for it
 * @param subject the start of a sentence, such as {@code Limit api} or {@code Pool main is full
 *     and}
 * @param line what in the conf would change it; null if nothing would
 * @param resource null for a rule
 */
record Obstacle(Spot spot, String subject, @Nullable Line line, @Nullable ResourceStatus resource) {
  /** One rule of one layer. What the server as a whole has counts as {@code CONNECTION}. */
  record Spot(Layer layer, String rule) {}

  static Obstacle ofRule(Cause cause, ConfLines lines) {
    String subject =
        switch (cause.layer()) {
          case CONNECTION -> "The connection layer";
          case DENY_LIST -> "The deny list";
          case ROUTE -> "A route's regular expression";
          case GATE -> "Gate " + cause.rule();
          case LIMIT -> "Limit " + cause.rule();
          case SWITCH -> "A switched-off route";
          case CACHE -> "The cache";
          case DEGRADATION -> "Degradation";
          case BULKHEAD -> "Bulkhead " + cause.rule();
          case POOL -> "Pool " + cause.rule();
        };
    return new Obstacle(new Spot(cause.layer(), cause.rule()), subject, lines.of(cause), null);
  }

  static Obstacle ofOutage(String database, ConfLines lines) {
    String subject = "Database " + database + " is out of reach";
    return new Obstacle(new Spot(Layer.POOL, database), subject, lines.ofDatabase(database), null);
  }

  /** The resource's obstacle. Its home is the bulkhead whose requests it holds back. */
  static Obstacle ofResource(ResourceStatus resource, String home, ConfLines lines) {
    String name = resource.name();
    String reservedFor = resource.reservedFor();
    if (reservedFor != null) {
      return new Obstacle(
          new Spot(Layer.ROUTE, reservedFor),
          "Bulkhead " + home + " is full but for a reserve, and",
          lines.ofRoute(reservedFor, "reserve"),
          resource);
    }
    Spot spot =
        switch (resource.kind()) {
          case ROUTE_MAX -> new Spot(Layer.ROUTE, name);
          case BULKHEAD -> new Spot(Layer.BULKHEAD, name);
          case POOL -> new Spot(Layer.POOL, name);
          case THREADS, PROCESSORS, HEAP -> new Spot(Layer.CONNECTION, name);
          case CONTENTION -> new Spot(lines.isDatabase(home) ? Layer.POOL : Layer.BULKHEAD, home);
        };
    String subject =
        switch (resource.kind()) {
          case ROUTE_MAX -> "A route is at its max and";
          case BULKHEAD -> "Bulkhead " + name + " is full and";
          case POOL -> "Pool " + name + " is full and";
          case THREADS -> "The server is out of threads and";
          case PROCESSORS -> "The server is out of processor time and";
          case HEAP -> "The server is short of heap and";
          case CONTENTION ->
              lines.isDatabase(home)
                  ? "Database " + home + " serves no more with more connections, so Governor"
                  : "The application serves no more with more threads, so Governor";
        };
    Line line =
        switch (resource.kind()) {
          case ROUTE_MAX -> lines.ofRoute(name, "max");
          case BULKHEAD, POOL -> lines.ofBulkhead(name);
          case THREADS -> lines.ofServer(name);
          case PROCESSORS, HEAP, CONTENTION -> null;
        };
    return new Obstacle(spot, subject, line, resource);
  }

  /** Where its line stands; null if it has none, or that is left to its default. */
  @Nullable String place() {
    return line == null ? null : line.place();
  }
}
