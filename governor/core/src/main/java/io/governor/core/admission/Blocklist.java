package io.governor.core.admission;

import static java.util.Objects.requireNonNull;

import io.governor.core.client.Client;
import io.governor.core.client.Denial;
import io.governor.core.client.KeyPart;
import io.governor.core.http.Refusal;
import io.governor.core.http.Request;
import io.governor.core.limit.BanRule;
import io.governor.core.limit.Bans;
import io.governor.core.limit.LimitRule;
import io.governor.core.policy.Policy;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a client is denied or banned. This is checked when a request arrives, and again
 * after the application's login if some rule goes by the account.
 */
final class Blocklist {
  private Blocklist() {}

  static @Nullable Refusal onArrival(Enforcement enforcement, Request request, Client client) {
    return find(enforcement, request, client, /* afterLogin= */ false);
  }

  static @Nullable Refusal afterLogin(Enforcement enforcement, Request request, Client client) {
    return find(enforcement, request, client, /* afterLogin= */ true);
  }

  /** Whether the answer may be another once the application's login has run. */
  static boolean awaitsLogin(Enforcement enforcement) {
    for (LimitRule limit : enforcement.policy().banningLimits()) {
      Bans bans = enforcement.limiter(limit.name()).bans();
      if (bans != null && !bans.isEmpty() && bansByLogin(limit, enforcement.policy())) {
        return true;
      }
    }
    return enforcement.policy().deniesAfterLogin();
  }

  /**
   * Whether only a dry run has let the request past this limit's ban. The limit must then neither
   * charge it nor count it again, since it would never have seen it.
   */
  static boolean wouldBar(
      Enforcement enforcement, LimitRule limit, Request request, Client client) {
    Bans bans = DryRun.appliesTo(limit.mode()) ? enforcement.limiter(limit.name()).bans() : null;
    return bans != null && bans.check(request, client, enforcement.policy().clients()) != null;
  }

  private static @Nullable Refusal find(
      Enforcement enforcement, Request request, Client client, boolean afterLogin) {
    Policy policy = enforcement.policy();
    Denial denial = policy.denialOf(request, client);
    if (denial != null) {
      return denial.refusal();
    }
    for (LimitRule limit : policy.banningLimits()) {
      Bans bans =
          bansByLogin(limit, policy) == afterLogin
              ? enforcement.limiter(limit.name()).bans()
              : null;
      Refusal banned = bans == null ? null : bans.check(request, client, policy.clients());
      if (banned != null
          && !DryRun.waives(
              limit.mode(),
              banned,
              client.address()::key,
              new RequestObserver(enforcement.observer(), request, Policy.NO_ROUTES))) {
        return banned;
      }
    }
    return null;
  }

  private static boolean bansByLogin(LimitRule limit, Policy policy) {
    BanRule ban = requireNonNull(limit.ban());
    return policy.limitsAfterLogin().contains(limit.name()) && ban.key().has(KeyPart.Kind.ACCOUNT);
  }
}
