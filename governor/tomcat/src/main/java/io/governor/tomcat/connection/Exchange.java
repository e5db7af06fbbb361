package io.governor.tomcat.connection;

import io.governor.core.admission.Admission;
import io.governor.tomcat.budget.ConnectionRules;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of one HTTP/1.x request and its response, against the minimum rates. The thread that
 * serves the request writes the counts, and the sweep alone updates the balances. It samples: a
 * request found waiting for its client is taken to have waited since the last sweep.
 */
@SuppressWarnings("NonAtomicVolatileUpdate") // Each count has one writer at a time.
final class Exchange {
  private final GovernedSocket socket;
  private volatile long received;
  private volatile boolean awaitsBody;
  private volatile long sent;
  private volatile @Nullable ByteBuffer writing;
  private volatile boolean stalled;
  private volatile Uploads.@Nullable Place place;
  private volatile @Nullable Admission admission;
  private long bodyEndsAt;
  private @Nullable DataRateBalance body;
  private @Nullable ReadProgress reader;

  Exchange(GovernedSocket socket) {
    this.socket = socket;
  }

  /** Admission is over, and the response begins. */
  void answer(Admission decided) {
    admission = decided;
  }

  /** Keeps the place among the uploads until so many more bytes have come, or the exchange ends. */
  void hold(Uploads.Place taken, long missingBytes) {
    bodyEndsAt = received + missingBytes;
    place = taken;
  }

  void awaitBody() {
    awaitsBody = true;
  }

  /** The server no longer waits for the client's body. */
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

  /** Updates the balances, and reports a client that the server waits for. */
  void inspect(ConnectionRules rules, SlowClients slow, long elapsedNanos) {
    if (body == null) {
      body = new DataRateBalance(rules.body(), 0);
    }
    boolean reading = awaitsBody;
    body.note(received + socket.undeciphered(), reading ? elapsedNanos : 0);
    ByteBuffer unsent = writing;
    if (unsent == null) {
      stalled = reading && body.isStalled();
      if (reading && body.isSpent()) {
        slow.addSender(socket, admission);
      }
      return;
    }
    if (reader == null) {
      reader = new ReadProgress(rules.response());
    }
    reader.note(sent - unsent.remaining(), elapsedNanos);
    stalled = reader.isStalled();
    slow.addReader(socket, reader, admission);
  }
}
