package io.governor.tomcat.connection;

import java.time.Duration;

/** What a connection is doing, and since when. Thread-safe. */
final class Activity {
  /**
   * A gap this short, between two packets of headers or between two requests, does not count as
   * idle.
   */
  private static final long MOMENT_NANOS = 100_000_000;

  private enum Phase {
    /** Accepted, and perhaps shaking hands. */
    NEW,
    HEADERS,
    /** In an HTTP/1.x request, from its headers' end to its body's and its response's. */
    EXCHANGE,
    /** With HTTP/2 requests running. */
    STREAMS,
    IDLE,
    /** Handed over to the application, as for a WebSocket. */
    UPGRADED
  }

  private final ConnectionLayer layer;
  private volatile Phase phase = Phase.NEW;
  private volatile long since = System.nanoTime();
  private volatile boolean unfinishedHeaders;
  private int requests;
  private int endless;

  Activity(ConnectionLayer layer) {
    this.layer = layer;
  }

  /** Bytes have come for the HTTP/1.x parser. */
  void heard() {
    if (phase == Phase.NEW) {
      phase = Phase.HEADERS;
    } else if (phase == Phase.IDLE) {
      enter(Phase.HEADERS);
    }
  }

  /** The parser has all that has come, and keeps it until the rest of the headers do. */
  void awaitHeaders() {
    if (phase != Phase.HEADERS) {
      enter(Phase.HEADERS);
    }
    if (markUnfinished(true)) {
      layer.headersUnfinished();
    }
  }

  /** The headers are whole, or will never be. */
  void dropHeaders() {
    if (unfinishedHeaders && markUnfinished(false)) {
      layer.headersFinished();
    }
  }

  synchronized void beginRequest(boolean multiplexed) {
    requests++;
    phase = multiplexed ? Phase.STREAMS : Phase.EXCHANGE;
  }

  /** One of the requests is an event stream. */
  synchronized void noteEndless() {
    endless++;
  }

  synchronized void endRequest(boolean wasEndless) {
    endless -= wasEndless ? 1 : 0;
    if (--requests == 0 && phase == Phase.STREAMS) {
      enter(Phase.IDLE);
    }
  }

  /** Tomcat is done with an HTTP/1.x request, and with whatever was left of its body. */
  void endExchange(boolean upgraded) {
    if (phase == Phase.EXCHANGE) {
      enter(upgraded ? Phase.UPGRADED : Phase.IDLE);
    }
  }

  boolean hasSpoken() {
    return phase != Phase.NEW;
  }

  boolean hasUnfinishedHeaders() {
    return unfinishedHeaders;
  }

  boolean isPastHeaderDeadline(Duration deadline, long now) {
    return awaitsHeaders() && !deadline.isZero() && now - since > deadline.toNanos();
  }

  boolean isBetweenRequests(long now) {
    return (awaitsHeaders() || phase == Phase.IDLE) && now - since > MOMENT_NANOS;
  }

  /** Whether a request runs that will end by itself. */
  synchronized boolean hasWorkToFinish() {
    return requests > endless;
  }

  private boolean awaitsHeaders() {
    Phase current = phase;
    return current == Phase.NEW || current == Phase.HEADERS;
  }

  /**
   * Writes the time before the phase. The sweep reads them in the other order, so it never pairs a
   * new phase with an old time.
   */
  private void enter(Phase next) {
    since = System.nanoTime();
    phase = next;
  }

  private synchronized boolean markUnfinished(boolean unfinished) {
    boolean changed = unfinishedHeaders != unfinished;
    unfinishedHeaders = unfinished;
    return changed;
  }
}
