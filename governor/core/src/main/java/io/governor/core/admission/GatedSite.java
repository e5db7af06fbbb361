package io.governor.core.admission;

import io.governor.core.client.Client;
import io.governor.core.gate.GateRule;
import io.governor.core.gate.Site;
import io.governor.core.http.Request;
import io.governor.core.policy.Policy;
import io.governor.core.policy.Route;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A policy as its gates see it. */
public record GatedSite(Policy policy, PressureSignal pressure) implements Site {
  @Override
  public @Nullable GateRule gateFor(Request request) {
    return policy.planFor(request).first(Route::gate);
  }

  @Override
  public @Nullable String onlyPathOf(GateRule gate) {
    List<@Nullable String> paths =
        policy.routes().stream()
            .filter(route -> gate.equals(route.gate()))
            .map(route -> route.match().literalPath())
            .distinct()
            .toList();
    return paths.size() == 1 ? paths.get(0) : null;
  }

  @Override
  public boolean isUnlimited(Client client) {
    return policy.clients().unlimited().contains(client.address());
  }

  @Override
  public boolean isUnderPressure() {
    return pressure.isOn();
  }
}
