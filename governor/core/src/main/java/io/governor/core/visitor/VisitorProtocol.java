package io.governor.core.visitor;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.governor.core.client.Client;
import io.governor.core.client.Clients;
import io.governor.core.gate.ProofOfWork;
import io.governor.core.gate.Secret;
import io.governor.core.http.Header;
import io.governor.core.http.Reply;
import io.governor.core.http.Request;
import io.governor.core.page.Pages;
import io.governor.core.page.WaitingPages;
import io.governor.core.page.WaitingPages.Notice;
import java.security.SecureRandom;
import org.jspecify.annotations.Nullable;

/**
 * What passes between the room and a client: the cookie, the page and the proof of work.
 * Thread-safe.
 */
final class VisitorProtocol {
  /** The cookie of a visitor who is inside is renewed this many times in the idle time. */
  private static final int RENEWALS = 8;

  private final RoomRule rule;
  private final Clients clients;
  private final VisitorCookie cookie;
  private final ProofOfWork work;
  private final WaitingPages pages;

  VisitorProtocol(RoomRule rule, Clients clients, Pages pages, Secret secret, SecureRandom random) {
    this.rule = rule;
    this.clients = clients;
    cookie = new VisitorCookie(secret, rule.idle().plus(rule.idle().dividedBy(RENEWALS)));
    work = new ProofOfWork(secret, random);
    this.pages = new WaitingPages(pages, RoomRule.NAME, rule.closed());
  }

  /** Null if the request has no valid cookie. */
  VisitorCookie.@Nullable Content cookieOf(Request request) {
    return cookie.read(request);
  }

  boolean isDueForRenewal(Visitor.Inside visitor, long now) {
    return now - visitor.seenAt() > rule.idleNanos() / RENEWALS;
  }

  Header cookieFor(Visitor visitor, int seatsTaken, Request request, Client client) {
    Boolean reported = client.proxied() ? clients.reportedSecure(request) : null;
    return cookie.write(visitor, seatsTaken, reported != null ? reported : request.isSecure());
  }

  boolean challenges(Visitor.Waiting waiting) {
    return waiting.owesWork() && rule.closed() == null;
  }

  boolean hasWorked(Visitor.Waiting waiting, Request request, long now) {
    String proof = waiting.owesWork() ? request.cookie(cookie.nameOfProof()) : null;
    return proof != null && work.isProvenBy(proof, scopeOf(waiting), millis(now));
  }

  /** The page or the JSON for one who waits, with a proof of work to do if one is due. */
  Reply replyTo(Visitor.Waiting waiting, Notice notice, Request request, long now) {
    return pages.reply(
        notice,
        challenges(waiting)
            ? work.challenge(cookie.nameOfProof(), scopeOf(waiting), millis(now))
            : null,
        request);
  }

  private static String scopeOf(Visitor.Waiting waiting) {
    return "w " + waiting.id();
  }

  private static long millis(long nanos) {
    return NANOSECONDS.toMillis(nanos);
  }
}
