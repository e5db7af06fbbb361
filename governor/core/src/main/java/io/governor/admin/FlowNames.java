package io.governor.admin;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.governor.core.bulkhead.CapacityStatus.FlowStatus;
import io.governor.core.client.Client;
import io.governor.core.conf.Words;
import io.governor.core.http.Request;
import io.governor.core.learn.Template;
import io.governor.core.policy.Plan;
import io.governor.core.policy.Route;
import org.jspecify.annotations.Nullable;

/** Names a flow for an operator. */
final class FlowNames {
  /** A path is a visitor's text, so only this much of it is shown. */
  private static final int LONGEST_PATH = 80;

  private FlowNames() {}

  /** The flow's route or template, and what stands out about it. */
  static String of(FlowStatus flow) {
    String requests =
        requireNonNullElse(
            flow.template() == null || isNamedByRoute(flow) ? flow.lane().name() : flow.template(),
            "");
    String path = Words.printable(flow.latestPath(), LONGEST_PATH);
    String client = nameOf(flow.latestClient());
    return switch (flow.outlier().kind()) {
      case NONE -> requests;
      case HOT_PATH -> "the path " + path;
      case SLOW ->
          "%s from slow paths or clients, such as %s from %s".formatted(requests, path, client);
      case UNTRIED_CLIENTS -> requests + " from new clients";
      case BUSY_CLIENTS -> requests + " from busy clients, such as " + client;
      case VERY_BUSY_CLIENTS -> requests + " from very busy clients, such as " + client;
    };
  }

  /** The request's first route that has no wildcard; or else its method and path, without ids. */
  static String ofRoute(Request request, Plan plan) {
    return plan.routes().stream()
        .map(Route::name)
        .filter(name -> !name.contains("*"))
        .findFirst()
        .orElseGet(() -> request.method() + " " + Template.withoutIds(request.path()));
  }

  /** A template is more exact than a route with a wildcard, unless it has one too. */
  private static boolean isNamedByRoute(FlowStatus flow) {
    String route = flow.lane().name();
    return route != null && (!route.contains("*") || requireNonNull(flow.template()).contains("*"));
  }

  private static String nameOf(@Nullable Client client) {
    return client == null ? "" : client.address().key();
  }
}
