package io.governor.core.gate;

import io.governor.core.client.Client;
import io.governor.core.http.Request;
import org.jspecify.annotations.Nullable;

/** What gates need to know of the policy around them. Thread-safe. */
public interface Site {
  /** The gate that the routes put in front of this request, if any. */
  @Nullable GateRule gateFor(Request request);

  /** The gate's path, if all of its routes name the same literal one. */
  @Nullable String onlyPathOf(GateRule gate);

  /** Whether the client is spared from limits, and so from the one on challenges. */
  boolean isUnlimited(Client client);

  boolean isUnderPressure();
}
