package io.governor.core.visitor;

import io.governor.core.bulkhead.Lane;
import io.governor.core.client.Client;
import io.governor.core.client.Clients;
import io.governor.core.conf.Mode;
import io.governor.core.gate.Secret;
import io.governor.core.http.Request;
import io.governor.core.page.Pages;
import io.governor.core.visitor.RecentClients.Known;
import java.security.SecureRandom;
import org.jspecify.annotations.Nullable;

/** The waiting room under one policy, where each request that may be part of a visit arrives. */
public final class Reception {
  private final WaitingRoom room;
  private final RoomRule rule;
  private final VisitorProtocol protocol;

  public Reception(
      WaitingRoom room,
      RoomRule rule,
      Clients clients,
      Pages pages,
      Secret secret,
      SecureRandom random) {
    this.room = room;
    this.rule = rule;
    protocol = new VisitorProtocol(rule, clients, pages, secret, random);
  }

  public RoomStatus status() {
    return room.status();
  }

  /** Null if the request is no part of a visit, as far as is known. Never blocks. */
  public @Nullable Arrival receive(
      Request request, Client client, Lane lane, Asks asks, long nanos) {
    long address = room.recent.keyOf(client);
    Known known = room.recent.find(address, rule.idleNanos(), nanos);
    boolean active = room.wakeIfActive(nanos);
    if (!active && known == null && asks != Asks.FOR_A_PAGE) {
      return null;
    }
    var history = new ClientHistory(room, rule, address, known, nanos);
    var arrival = new Arrival(room, rule, protocol, history, request, client, lane, asks, nanos);
    if (!active) {
      arrival.comeInCalm();
    } else if (rule.mode() == Mode.DRY_RUN) {
      arrival.comeInDryRun(room.clock.epochNanos());
    } else {
      arrival.come(room.clock.epochNanos());
    }
    return arrival;
  }
}
