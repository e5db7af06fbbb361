package io.governor.core.admission;

import io.governor.core.client.Client;
import io.governor.core.client.Clients;
import io.governor.core.conf.Mode;
import io.governor.core.http.Request;
import io.governor.core.limit.Bans;
import io.governor.core.limit.LimitRule;
import io.governor.core.limit.Limiter;
import io.governor.core.limit.Quota;
import io.governor.core.policy.Cost;
import io.governor.core.policy.Plan.AppliedLimit;

/** What one limit asks of one request, live or from a log. Its refusals count towards a ban. */
public record RequestDemand(
    AppliedLimit applied,
    Limiter limiter,
    Mode mode,
    Quota quota,
    String key,
    Request request,
    Client client,
    Clients clients)
    implements Demand {

  public static RequestDemand of(
      AppliedLimit applied,
      Limiter limiter,
      Mode mode,
      Request request,
      Client client,
      Clients clients) {
    LimitRule limit = applied.limit();
    String route = applied.route().name();
    Quota quota = limit.quotaFor(request, client, route);
    String key = limit.key().of(request, client, route);
    return new RequestDemand(applied, limiter, mode, quota, key, request, client, clients);
  }

  /** A body of unknown length is charged the largest cost that the limit can admit. */
  @Override
  public long cost() {
    return applied.cost() == Cost.UNKNOWN ? quota.capacity() : applied.cost();
  }

  @Override
  public String shownKey() {
    return applied.limit().key().shown(request, client, applied.route().name());
  }

  @Override
  public void noteRefused() {
    Bans bans = limiter.bans();
    if (bans != null) {
      bans.noteRefusal(request, client, clients);
    }
  }
}
