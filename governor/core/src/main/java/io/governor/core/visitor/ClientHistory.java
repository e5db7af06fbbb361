package io.governor.core.visitor;

import io.governor.core.bulkhead.PageLoad;
import io.governor.core.bulkhead.Ticket;
import io.governor.core.client.Client;
import io.governor.core.http.Request;
import io.governor.core.visitor.RecentClients.Known;
import org.jspecify.annotations.Nullable;

/**
 * What the room remembers of one request's client, apart from any cookie, and what the request adds
 * to that. One thread at a time may use it.
 */
final class ClientHistory {
  /** An address that has made more requests than this does not tell what one visit costs. */
  private static final int MOST_REQUESTS_OF_ONE = 128;

  final long address;

  private final WaitingRoom room;
  private final RoomRule rule;
  private final @Nullable Known known;
  private final long nanos;

  ClientHistory(WaitingRoom room, RoomRule rule, long address, @Nullable Known known, long nanos) {
    this.room = room;
    this.rule = rule;
    this.address = address;
    this.known = known;
    this.nanos = nanos;
  }

  /** Whether its address has been served a page lately. */
  boolean isKnown() {
    return known != null;
  }

  /**
   * The session, account or address by which it was served before the room began to act, if any.
   */
  @Nullable Known recognise(Request request, Client client) {
    long person = room.recent.personalKeyOf(request, client);
    Known own = person == 0 ? null : room.recent.find(person, rule.idleNanos(), nanos);
    return own != null
        ? own
        : known != null && room.recent.hasUnclaimedVisitor(known) ? known : null;
  }

  /** Makes a visitor of one who was recognised so, which leaves its address one fewer to claim. */
  Visitor.Inside claim(Known by, long now) {
    if (known != null && room.recent.hasUnclaimedVisitor(known)) {
      room.recent.claimVisitor(known);
    }
    long id = by == known ? room.newId() : by.key | Long.MIN_VALUE;
    return new Visitor.Inside(id, Math.max(rule.opensAt(), now - (nanos - by.since)), now);
  }

  /** The entry of its address, which only a page begins. */
  @Nullable Known entry(Asks asks) {
    return known == null && asks == Asks.FOR_A_PAGE ? room.recent.add(address, nanos) : known;
  }

  /** Notes a request that runs, and returns whether it can be taken for one visitor's. */
  boolean noteRequest(Known from, Ticket ticket) {
    from.seenAt = nanos;
    if (from.requests >= MOST_REQUESTS_OF_ONE) {
      return false;
    }
    from.requests++;
    PageLoad page = ticket.page();
    PageLoad landing = from.landing != null ? from.landing : page;
    from.landing = landing;
    if (landing != null && page != null) {
      landing.noteLedTo(page, ticket.visitCost());
    }
    return true;
  }

  /** Notes a page that is served without a cookie, by which its client can be recognised later. */
  void notePage(Known from, Request request, Client client) {
    room.recent.notePage(from);
    long person = room.recent.personalKeyOf(request, client);
    if (person != 0) {
      Known before = room.recent.find(person, rule.idleNanos(), nanos);
      (before != null ? before : room.recent.add(person, nanos)).seenAt = nanos;
    }
  }
}
