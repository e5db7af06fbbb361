package io.governor.server.inspect;

import io.governor.core.client.Group;
import io.governor.core.client.KeyPart;
import io.governor.core.http.Request;
import io.governor.core.limit.LimitRule;
import io.governor.core.policy.Policy;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;

/** What the limits would read from a request, and no line of the log has had. */
final class MissingFields {
  private final Set<KeyPart> unseen = new HashSet<>();
  private boolean lacksLengths;
  private boolean lacksHosts;

  MissingFields(Policy policy) {
    policy.limits().values().stream().flatMap(MissingFields::partsOf).forEach(unseen::add);
    lacksLengths = policy.routes().stream().anyMatch(route -> route.cost().fixed() == 0);
    lacksHosts = policy.routes().stream().anyMatch(route -> route.match().namesHosts());
  }

  void see(Request request) {
    unseen.removeIf(part -> isIn(request, part));
    lacksLengths = lacksLengths && request.contentLength() == 0;
    lacksHosts = lacksHosts && request.host().equals(Targets.NO_HOST);
  }

  Stream<KeyPart> of(LimitRule limit) {
    return partsOf(limit).filter(unseen::contains).distinct();
  }

  boolean lacksHosts() {
    return lacksHosts;
  }

  boolean lacksLengths() {
    return lacksLengths;
  }

  private static Stream<KeyPart> partsOf(LimitRule limit) {
    return Stream.concat(limit.key().parts().stream(), limit.groups().stream().map(Group::key));
  }

  private static boolean isIn(Request request, KeyPart part) {
    return switch (part.kind()) {
      case ADDRESS, ACCOUNT, PATH, ROUTE, QUERY -> true;
      case HOST -> !request.host().equals(Targets.NO_HOST);
      case HEADER -> request.header(part.name()) != null;
      case COOKIE -> request.cookie(part.name()) != null;
      default -> false;
    };
  }
}
