package io.governor.tomcat.parking;

import static java.util.Objects.requireNonNull;

import io.governor.core.http.Reply;
import io.governor.servlet.Replies;
import io.governor.tomcat.connection.SocketNotes;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.apache.catalina.connector.Response;
import org.jspecify.annotations.Nullable;

/**
 * Sends the replies that Governor gives in the application's place, and writes their lines of the
 * access log. Thread-safe.
 *
 * <p>Tomcat closes an HTTP/1.1 connection after a 503, but not after a 429. So a 503 is handed to
 * Tomcat as a 429, and gets its true status back just before the status line is written.
 */
final class ReplyWriter {
  /** The response that this thread is committing as a 429, and that must go out as a 503. */
  private final ThreadLocal<@Nullable Response> disguisedResponse = new ThreadLocal<>();

  private final TimeUnit accessLogUnit;

  ReplyWriter(TimeUnit accessLogUnit) {
    this.accessLogUnit = accessLogUnit;
  }

  /**
   * Sends the whole reply, and logs it.
   *
   * @param keepAlive whether the connection should stay open even after a 503
   */
  void send(GovernedRequest request, Reply reply, boolean keepAlive) throws IOException {
    Response response = request.getResponse();
    org.apache.coyote.Response coyote = response.getCoyoteResponse();
    boolean disguised =
        reply.status() == 503 && keepAlive && SocketNotes.isHttp1(request.getCoyoteRequest());
    disguisedResponse.set(disguised ? response : null);
    try {
      Replies.send(disguised ? new Reply(429, reply.headers(), reply.body()) : reply, response);
      response.finishResponse();
      requireNonNull(request.inbound).noteReplySent();
    } finally {
      disguisedResponse.set(null);
      log(request);
      if (disguised) {
        coyote.setStatus(429); // Tomcat reads the status once more, after the adapter returns.
      }
    }
  }

  /** Makes the response that this thread is committing a 503 again, if it was one. */
  void restoreStatus() {
    Response response = disguisedResponse.get();
    if (response != null) {
      response.getCoyoteResponse().setStatus(503);
    }
  }

  /** Writes the request's line, since Tomcat logs no request that stays out of the container. */
  void log(GovernedRequest request) {
    long time =
        accessLogUnit.convert(requireNonNull(request.inbound).ageNanos(), TimeUnit.NANOSECONDS);
    request.getContext().logAccess(request.tomcats, request.getResponse(), time, false);
  }
}
