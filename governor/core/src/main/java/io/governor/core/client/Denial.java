package io.governor.core.client;

import io.governor.core.conf.Origin;
import io.governor.core.http.Layer;
import io.governor.core.http.Refusal;
import io.governor.core.http.Refusal.Reason;

/**
 * What denies a client.
 *
 * @param rule the key in the conf
 * @param origin the line that lists the client, or that denies its group
 */
public record Denial(String rule, Origin origin) {
  public Refusal refusal() {
    return new Refusal(Layer.DENY_LIST, rule, Reason.DENIED, 0);
  }
}
