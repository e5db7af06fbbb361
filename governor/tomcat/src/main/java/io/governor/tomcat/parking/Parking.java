package io.governor.tomcat.parking;

import io.governor.tomcat.connection.GovernedSocket;
import io.governor.tomcat.connection.SocketNotes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.coyote.ActionCode;
import org.apache.coyote.AsyncContextCallback;
import org.apache.coyote.Request;
import org.apache.tomcat.util.net.SocketEvent;
import org.jspecify.annotations.Nullable;

/**
 * One wait of one request, without a thread.
 *
 * <p>Three threads may end it at once: the one that frees a permit, one that Tomcat runs for a
 * reset or a shutdown, and one that recycles the request. The first to take the lock and find no
 * {@code wake} decides. The others must leave the request alone, since by then it may be somebody
 * else's.
 */
final class Parking implements AsyncContextCallback {
  enum Wake {
    /** The wait is over: ask again. */
    TURN,
    /** The server is stopping. */
    DISMISSED,
    /** The client has left. */
    GONE
  }

  /** Completes when the woken request has had its next turn, or never will. */
  final CompletableFuture<Void> over = new CompletableFuture<>();

  private final Request request;
  private final Set<Parking> all;
  private @Nullable Wake wake;

  private Parking(Request request, Set<Parking> all) {
    this.request = request;
    this.all = all;
  }

  /** Suspends the request. It may be woken at once, even before this thread has left Tomcat. */
  static Parking park(GovernedRequest request, Set<Parking> all) {
    Request coyote = request.getCoyoteRequest();
    var parking = new Parking(coyote, all);
    request.parking = parking;
    coyote.setSendfile(false); // A resumed request's file would never be sent.
    coyote.action(ActionCode.ASYNC_START, parking);
    coyote.action(ActionCode.ASYNC_SETTIMEOUT, 0L); // Core keeps the deadline, and more exactly.
    all.add(parking);
    return parking;
  }

  /** Has Tomcat run the request again on one of its threads. */
  synchronized void wake(Wake why) {
    if (decide(why)) {
      request.action(ActionCode.ASYNC_DISPATCH, null);
    }
  }

  synchronized void cancel() {
    decide(Wake.GONE);
    over.complete(null);
  }

  /** Takes an event from Tomcat. Returns why the wait is over, or null if it is not. */
  @Nullable Wake claim(SocketEvent event) {
    Wake why;
    synchronized (this) {
      if (!asks(ActionCode.ASYNC_IS_DISPATCHING)) {
        if (event != SocketEvent.TIMEOUT && event != SocketEvent.ERROR) {
          return null;
        }
        decide(Wake.DISMISSED);
        // If the state passes through a timeout first, Tomcat queues no second event for the
        // dispatch.
        if (!asks(ActionCode.ASYNC_IS_ERROR)) {
          asks(ActionCode.ASYNC_TIMEOUT);
        }
        request.action(ActionCode.ASYNC_DISPATCH, null);
      }
      why = wake;
    }
    request.action(ActionCode.ASYNC_DISPATCHED, null);
    return event == SocketEvent.ERROR || hasLeft() ? Wake.GONE : why;
  }

  @Override
  public boolean isAvailable() {
    return true;
  }

  @Override
  public void fireOnComplete() {}

  @Override
  public void incrementInProgressAsyncCount() {}

  @Override
  public void decrementInProgressAsyncCount() {}

  private boolean decide(Wake why) {
    if (wake != null) {
      return false;
    }
    wake = why;
    all.remove(this);
    return true;
  }

  private boolean asks(ActionCode question) {
    var answer = new AtomicBoolean();
    request.action(question, answer);
    return answer.get();
  }

  /**
   * Whether an HTTP/1.1 client has closed its connection. Only a read can tell, and not even that
   * if unread bytes of the body lie before the close.
   */
  private boolean hasLeft() {
    if (!SocketNotes.isHttp1(request)) {
      return false;
    }
    GovernedSocket socket = SocketNotes.socketOf(request);
    try {
      byte[] probe = new byte[1];
      int read = socket.read(false, probe, 0, 1);
      if (read > 0) {
        socket.unRead(ByteBuffer.wrap(probe));
      }
      return read < 0;
    } catch (IOException e) {
      return true;
    }
  }
}
