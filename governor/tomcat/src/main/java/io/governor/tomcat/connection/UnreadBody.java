package io.governor.tomcat.connection;

import io.governor.core.http.Reply;
import java.io.IOException;
import java.io.InputStream;
import org.apache.catalina.connector.Request;
import org.apache.coyote.ActionCode;

/**
 * The body of a refused request. Tomcat would read it to its end on a worker, at the client's pace;
 * and closing the connection under a client that is still sending may cost it the answer. So what
 * has arrived is skipped, and for the rest the request is parked, for a second at most.
 */
public final class UnreadBody {
  public static final long LOOK_AGAIN_NANOS = 10_000_000;

  private static final int MOST_LOOKS = 100;
  private static final long LONGEST_BYTES = 2 << 20;

  public final Reply reply;
  private int looks;

  public UnreadBody(Reply reply) {
    this.reply = reply;
  }

  /** Whether an HTTP/1.x request has body bytes that nobody has read. */
  public static boolean remains(Request request) {
    return SocketNotes.isHttp1(request.getCoyoteRequest())
        && (request.getContentLengthLong() > 0 || request.getHeader("Transfer-Encoding") != null)
        && !request.isFinished();
  }

  /** Whether the headers speak of a body. They need not be valid. */
  static boolean isAnnouncedIn(org.apache.coyote.Request request) {
    String length = request.getHeader("Content-Length");
    return (length != null && !length.equals("0"))
        || request.getHeader("Transfer-Encoding") != null;
  }

  /** Skips what has arrived, and tells whether it is worth waiting for more. */
  public boolean skipArrived(Request request) {
    long length = request.getContentLengthLong();
    org.apache.coyote.Request coyote = request.getCoyoteRequest();
    if (length < 0 || length > LONGEST_BYTES || coyote.hasExpectation()) {
      return false;
    }
    try {
      InputStream body = request.getStream();
      while (!request.isFinished() && arrived(body, coyote) > 0 && body.read() >= 0) {
        body.skip(body.available());
      }
      return !request.isFinished() && ++looks < MOST_LOOKS;
    } catch (IOException clientLeft) {
      return false;
    }
  }

  private static int arrived(InputStream body, org.apache.coyote.Request coyote)
      throws IOException {
    coyote.action(ActionCode.AVAILABLE, true); // Reads the socket, without blocking.
    return coyote.getAvailable() + body.available();
  }
}
