package io.governor.core.gate;

import static java.util.Objects.requireNonNull;

import io.governor.core.client.Client;
import io.governor.core.conf.ConfFile;
import io.governor.core.conf.Mode;
import io.governor.core.conf.Rate;
import io.governor.core.conf.Setting;
import io.governor.core.http.Refusal;
import io.governor.core.limit.Charge;
import io.governor.core.limit.LimitRule;
import io.governor.core.limit.Limiter;
import io.governor.core.limit.Limiters;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Map;

/** How often challenges may be asked for, and pictures drawn, on this node. Thread-safe. */
final class ChallengeLimits {
  static final int PICTURES_PER_PROCESSOR_SECOND = 500;

  /** Accounts are cheap to invent, so those at one address share the rate of this many. */
  static final int ACCOUNTS_PER_ADDRESS = 20;

  /** No gate's name has a dot. */
  private static final String PICTURES = ".pictures";

  private final Map<String, Limiter> limiters;

  ChallengeLimits(Collection<GateRule> gates, Limiters state) {
    long pictures =
        PICTURES_PER_PROCESSOR_SECOND * (long) Runtime.getRuntime().availableProcessors();
    var rules = new ArrayList<LimitRule>();
    rules.add(rule(PICTURES, new Rate(pictures, Duration.ofSeconds(1))));
    gates.forEach(gate -> rules.add(rule(gate.name(), gate.challenges())));
    gates.forEach(gate -> rules.add(rule(gate.name() + ".address", perAddress(gate.challenges()))));
    limiters = state.adopt(rules);
  }

  /** Counts one challenge. Returns how long the client must wait for it, or 0 if it need not. */
  long charge(GateRule gate, Client client) {
    String address = client.address().key();
    String account = client.account();
    Charge own = charge(gate.name(), account == null ? address : "@" + account);
    Refusal refusal = own.refusal();
    if (refusal == null && account != null) {
      refusal = charge(gate.name() + ".address", address).refusal();
      if (refusal != null) {
        own.refund();
      }
    }
    return refusal == null ? 0 : Math.max(1, refusal.retryAfterNanos());
  }

  boolean mayDraw() {
    return charge(PICTURES, "").refusal() == null;
  }

  private Charge charge(String name, String key) {
    Limiter limiter = requireNonNull(limiters.get(name));
    return limiter.charge(key, limiter.rule().quota(), 1, 0);
  }

  private static Rate perAddress(Rate perClient) {
    return new Rate(perClient.count() * ACCOUNTS_PER_ADDRESS, perClient.period());
  }

  private static LimitRule rule(String name, Rate rate) {
    Setting setting = ConfFile.parse("rate = \"" + rate + "\"");
    return LimitRule.read(name, setting, Mode.ENFORCE, Map.of());
  }
}
