package io.governor.tomcat.connection;

import static java.util.Objects.requireNonNull;

import io.governor.core.admission.Enforcement;
import io.governor.core.client.Address;
import io.governor.core.client.Clients;
import io.governor.tomcat.budget.BudgetEntry;
import io.governor.tomcat.budget.ConnectionRules;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides who may connect, and whose connection is closed. Thread-safe.
 *
 * <p>A request pays for none of this but a few stores in its {@link GovernedSocket}. The table of
 * addresses changes only when a connection opens or closes, and slowness is found by a sweep.
 */
final class ConnectionLayer {
  static final long SWEEP_NANOS = 250_000_000;

  /**
   * Idle connections are closed only in every so many sweeps, since their clients may reconnect at
   * once, which costs the server.
   */
  private static final int SWEEPS_BETWEEN_THINNINGS = 4;

  /** After a search that found too few connections to close, none is made for this long. */
  private static final long REST_NANOS = 50_000_000;

  private final OpenConnections<GovernedSocket> byAddress = new OpenConnections<>();
  private final AtomicInteger spared = new AtomicInteger();
  private final AtomicInteger unfinished = new AtomicInteger();
  private volatile @Nullable Supplier<Enforcement> enforcement;
  private volatile @Nullable ConnectionRules rules;
  private volatile long restsUntil = System.nanoTime();
  private long sweeps;
  private long sweptAt = System.nanoTime();

  void governBy(Supplier<Enforcement> current) {
    enforcement = current;
  }

  void configure(ConnectionRules newRules) {
    rules = newRules;
  }

  Enforcement enforcement() {
    return requireNonNull(enforcement, "governBy was not called").get();
  }

  ConnectionRules rules() {
    return requireNonNull(rules, "no conf was fitted");
  }

  /** Whether the address stands for many clients, or for one that the conf does not limit. */
  boolean spares(Address address) {
    Clients clients = enforcement().policy().clients();
    return address.equals(Address.UNKNOWN)
        || clients.trustedProxies().contains(address)
        || clients.unlimited().contains(address);
  }

  /** Makes room if it is short, and tells whether the peer may have one more connection. */
  boolean admits(Address peer) {
    ConnectionRules now = rules();
    int fifth = now.most() - now.crowded();
    // The sweep does this in good time. Doing it here at once would only make those who reconnect
    // when cut off do so faster.
    if (open() >= now.crowded() + fifth / 2) {
      thin(open() + 1 - now.crowded(), socket -> true);
    }
    Violation violation = spares(peer) ? null : violationOfOneMore(peer, now, fifth / 4);
    if (violation != null) {
      violation.report(peer, enforcement());
    }
    return violation == null;
  }

  void opened(GovernedSocket socket) {
    if (socket.spared) {
      spared.incrementAndGet();
    } else {
      byAddress.add(socket.peer.subscriber(), socket);
    }
  }

  void closed(GovernedSocket socket) {
    if (socket.spared) {
      spared.decrementAndGet();
    } else {
      byAddress.remove(socket.peer.subscriber(), socket);
    }
  }

  /**
   * A connection with unfinished headers keeps one of Tomcat's processor objects, so their number
   * is bounded to protect the heap.
   */
  void headersUnfinished() {
    int most = rules().mostUnfinished();
    if (unfinished.incrementAndGet() > most) {
      thin(1 + most / 10, socket -> socket.activity.hasUnfinishedHeaders());
    }
  }

  void headersFinished() {
    unfinished.decrementAndGet();
  }

  /**
   * Closes the connections that are too slow, and then idle ones if too many are open. For one
   * thread only.
   */
  void sweep(List<GovernedSocket> sockets, boolean outOfThreads, boolean uploadsWait) {
    ConnectionRules current = rules();
    long now = System.nanoTime();
    // If this thread was held up, by a collection perhaps, then so was the reading of sockets.
    long elapsed = Math.min(now - sweptAt, 2 * SWEEP_NANOS);
    sweptAt = now;
    var slow = new SlowClients(current, outOfThreads, uploadsWait);
    for (GovernedSocket socket : sockets) {
      if (socket.activity.isPastHeaderDeadline(current.headerDeadline(), now)) {
        cut(socket, Violation.SLOW_HEADERS);
      } else {
        socket.inspect(current, slow, elapsed);
      }
    }
    slow.toCut().forEach(violator -> cut(violator.socket(), violator.violation()));
    if (++sweeps % SWEEPS_BETWEEN_THINNINGS == 0 && open() > current.crowded()) {
      thin(open() - current.crowded(), socket -> true);
    }
  }

  private int open() {
    return byAddress.size() + spared.get();
  }

  /**
   * Why the peer may not open another connection, if it may not. The last free connections are kept
   * for addresses that hold few, in case none can be closed.
   */
  private @Nullable Violation violationOfOneMore(
      Address peer, ConnectionRules now, int lastPlaces) {
    int held = byAddress.heldBy(peer.subscriber());
    BudgetEntry cap = now.perAddress();
    if (cap != null && held >= cap.value()) {
      return Violation.OVER_CAP;
    }
    return open() >= now.most() - lastPlaces && held > lastPlaces ? Violation.CROWDING : null;
  }

  private void thin(int count, Predicate<GovernedSocket> among) {
    long now = System.nanoTime();
    if (now - restsUntil >= 0) {
      List<GovernedSocket> chosen =
          byAddress.thin(count, socket -> among.test(socket) && socket.isIdleOrStalled(now));
      chosen.forEach(socket -> cut(socket, Violation.CROWDING));
      if (chosen.size() < count) {
        restsUntil = now + REST_NANOS;
      }
    }
  }

  private void cut(GovernedSocket socket, Violation violation) {
    // Browsers open connections that they never use, and closing one refuses nobody anything.
    boolean counts = violation != Violation.SLOW_HEADERS || socket.activity.hasSpoken();
    if (socket.cut(violation) && counts) {
      violation.report(socket.peer, enforcement());
    }
    byAddress.remove(socket.peer.subscriber(), socket);
  }
}
