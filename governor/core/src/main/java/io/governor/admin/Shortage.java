package io.governor.admin;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.governor.admin.ConfLines.Line;
import io.governor.admin.Diagnosis.Spot;
import io.governor.core.bulkhead.BulkheadRule;
import io.governor.core.bulkhead.CapacityStatus.FlowStatus;
import io.governor.core.bulkhead.CapacityStatus.ResourceStatus;
import io.governor.core.client.Client;
import io.governor.core.http.Layer;
import io.governor.core.policy.Policy;
import io.governor.core.policy.Route;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A resource that holds requests back, in words.
 *
 * @param subject the start of a sentence, such as {@code Pool main is full}
 * @param culprit a clause that names who asks for most of it, or nothing
 * @param line what in the conf would change it; null if nothing would
 */
record Shortage(String subject, String culprit, @Nullable Line line, Spot spot) {
  /** A path is a visitor's text, so only this much of it is shown. */
  private static final int LONGEST_PATH = 80;

  /** The resource for want of which most are refused, or else most wait. */
  static Optional<Shortage> in(Snapshot now, ConfLines lines) {
    return now.capacity().resources().stream()
        .filter(resource -> resource.waiting() > 0 || resource.refusedPerSecond() > 0.01)
        .max(
            comparingDouble((ResourceStatus resource) -> Moment.round(resource.refusedPerSecond()))
                .thenComparingInt(ResourceStatus::waiting)
                .thenComparingDouble(ResourceStatus::refusedPerSecond))
        .map(resource -> of(resource, now.layers().policy(), lines));
  }

  /** The flow's route or template, and what stands out about it. */
  static String nameOf(FlowStatus flow) {
    String requests =
        requireNonNullElse(
            flow.template() == null || isNamedByRoute(flow) ? flow.lane().name() : flow.template(),
            "");
    return switch (flow.outlier().kind()) {
      case NONE -> requests;
      case HOT_PATH -> "the path " + shown(flow.latestPath());
      case SLOW ->
          "%s from slow paths or clients, such as %s from %s"
              .formatted(requests, shown(flow.latestPath()), nameOf(flow.latestClient()));
      case UNTRIED_CLIENTS -> requests + " from new clients";
      case BUSY_CLIENTS -> requests + " from busy clients, such as " + nameOf(flow.latestClient());
      case VERY_BUSY_CLIENTS ->
          requests + " from very busy clients, such as " + nameOf(flow.latestClient());
    };
  }

  private static Shortage of(ResourceStatus resource, Policy policy, ConfLines lines) {
    FlowStatus flow = resource.heaviest();
    String culprit = flow == null ? "" : "; most of it is asked for by " + nameOf(flow);
    String name = resource.name();
    String home = flow == null ? BulkheadRule.WORKERS : flow.bulkhead();
    var spot = new Spot(Layer.BULKHEAD, home);
    String reservedFor = resource.reservedFor();
    if (reservedFor != null) {
      String subject = "Bulkhead %s is full but for a reserve".formatted(home);
      return new Shortage(subject, culprit, lines.ofRoute(reservedFor, Route::reserve), spot);
    }
    return switch (resource.kind()) {
      case ROUTE_MAX ->
          new Shortage("A route is at its max", culprit, lines.ofRoute(name, Route::max), spot);
      case BULKHEAD ->
          new Shortage(
              "Bulkhead " + name + " is full",
              culprit,
              lines.ofBulkhead(name),
              new Spot(Layer.BULKHEAD, name));
      case POOL ->
          new Shortage(
              "Pool " + name + " is full",
              culprit,
              lines.ofBulkhead(name),
              new Spot(Layer.POOL, name));
      case THREADS ->
          new Shortage("The server is out of threads", culprit, lines.ofServer("threads"), spot);
      case PROCESSORS -> new Shortage("The server is out of processor time", culprit, null, spot);
      case HEAP -> new Shortage("The server is short of heap", culprit, null, spot);
      case CONTENTION ->
          policy.databases().containsKey(home)
              ? new Shortage(
                  "Database " + home + " serves no more with more connections",
                  culprit,
                  null,
                  new Spot(Layer.POOL, home))
              : new Shortage(
                  "The application serves no more with more threads", culprit, null, spot);
    };
  }

  /** A template is more exact than a route with a wildcard, unless it has one too. */
  private static boolean isNamedByRoute(FlowStatus flow) {
    String route = flow.lane().name();
    return route != null && (!route.contains("*") || requireNonNull(flow.template()).contains("*"));
  }

  private static String nameOf(@Nullable Client client) {
    return client == null ? "" : client.address().key();
  }

  private static String shown(String path) {
    String plain = path.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", "?");
    return plain.length() <= LONGEST_PATH ? plain : plain.substring(0, LONGEST_PATH) + "…";
  }
}
