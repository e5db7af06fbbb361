package io.governor.core.admission;

import static java.util.Objects.requireNonNull;

import io.governor.core.client.Client;
import io.governor.core.client.Denial;
import io.governor.core.client.KeyPart;
import io.governor.core.conf.Mode;
import io.governor.core.http.Refusal;
import io.governor.core.http.Request;
import io.governor.core.limit.BanRule;
import io.governor.core.limit.Bans;
import io.governor.core.limit.LimitRule;
import io.governor.core.policy.Policy;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a client may ask for nothing at all, because it is denied or banned. That is asked
 * as a request comes, and again after the application's login if some rule goes by that.
 */
final class Barring {
  private Barring() {}

  static @Nullable Refusal onArrival(Layers layers, Request request, Client client) {
    return find(layers, request, client, /* afterLogin= */ false);
  }

  static @Nullable Refusal afterLogin(Layers layers, Request request, Client client) {
    return find(layers, request, client, /* afterLogin= */ true);
  }

  /** Whether the answer may be another once the application's login has run. */
  static boolean awaitsLogin(Layers layers) {
    for (LimitRule limit : layers.policy().banningLimits()) {
      Bans bans = layers.limiter(limit.name()).bans();
      if (bans != null && !bans.isEmpty() && bansByLogin(limit, layers.policy())) {
        return true;
      }
    }
    return layers.policy().deniesAfterLogin();
  }

  private static @Nullable Refusal find(
      Layers layers, Request request, Client client, boolean afterLogin) {
    Policy policy = layers.policy();
    Denial denial = policy.denialOf(request, client);
    if (denial != null) {
      return denial.refusal();
    }
    for (LimitRule limit : policy.banningLimits()) {
      Bans bans =
          bansByLogin(limit, policy) == afterLogin ? layers.limiter(limit.name()).bans() : null;
      Refusal banned = bans == null ? null : bans.check(request, client, policy.clients());
      if (banned != null) {
        if (limit.mode() == Mode.ENFORCE) {
          return banned;
        }
        layers.observer().refused(banned, /* dryRun= */ true, client.address()::key);
      }
    }
    return null;
  }

  private static boolean bansByLogin(LimitRule limit, Policy policy) {
    BanRule ban = requireNonNull(limit.ban());
    return policy.limitsAfterLogin().contains(limit.name()) && ban.key().has(KeyPart.Kind.ACCOUNT);
  }
}
