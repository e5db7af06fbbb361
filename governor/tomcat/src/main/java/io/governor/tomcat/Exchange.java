package io.governor.tomcat;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of one HTTP/1.x request and its response, against the floors. The thread that serves
 * the request writes the counts, and the sweep alone keeps the paces. It samples: a request found
 * waiting for its client is taken to have waited since the last sweep.
 */
@SuppressWarnings("NonAtomicVolatileUpdate") // Each count has one writer at a time.
final class Exchange {
  private volatile long received;
  private volatile boolean awaitsBody;
  private volatile long sent;
  private volatile @Nullable ByteBuffer writing;
  private volatile boolean stalled;
  private volatile Uploads.@Nullable Place place;
  private long bodyEndsAt;

  /**
   * For one grace, what a response sends is taken to fill the kernels' buffers, and earns nothing.
   */
  private long fillingNanos;

  private @Nullable Pace body;
  private @Nullable Pace response;

  /** Keeps the place until so many more bytes have come, or the exchange ends. */
  void hold(Uploads.Place taken, long missingBytes) {
    bodyEndsAt = received + missingBytes;
    place = taken;
  }

  void awaitBody() {
    awaitsBody = true;
  }

  /** The next move is the server's. */
  void stopAwaitingBody() {
    awaitsBody = false;
  }

  void received(int bytes) {
    awaitsBody = false;
    received += bytes;
    if (place != null && received >= bodyEndsAt) {
      end();
    }
  }

  /** Bytes were put back, and will be counted when they are read again. */
  void unread(int bytes) {
    received -= bytes;
  }

  void beginWrite(ByteBuffer from) {
    sent += from.remaining();
    writing = from;
  }

  void endWrite() {
    writing = null;
  }

  boolean isWriting() {
    return writing != null;
  }

  boolean isStalled() {
    return stalled;
  }

  void end() {
    Uploads.Place held = place;
    if (held != null) {
      place = null;
      held.close();
    }
  }

  /**
   * Settles both paces.
   *
   * @param undeciphered the part of a TLS record that has come; a whole one takes a slow client
   *     long
   */
  @Nullable Offence inspect(ConnectionRules rules, int undeciphered, long elapsedNanos) {
    if (body == null) {
      body = new Pace(rules.body(), 0);
    }
    boolean reading = awaitsBody;
    body.note(received + undeciphered, reading ? elapsedNanos : 0);
    ByteBuffer unsent = writing;
    if (unsent != null) {
      long taken = sent - unsent.remaining();
      if (response == null || fillingNanos < rules.response().grace().toNanos()) {
        fillingNanos += elapsedNanos;
        response = new Pace(rules.response(), taken);
      }
      response.note(taken, elapsedNanos);
      stalled = response.isStalled();
      return response.isSpent() ? Offence.SLOW_READING : null;
    }
    stalled = reading && body.isStalled();
    return body.isSpent() ? Offence.SLOW_BODY : null;
  }
}
