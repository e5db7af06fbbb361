package io.governor.tomcat.connection;

import io.governor.core.admission.Admission;
import io.governor.core.http.Request;
import io.governor.core.http.Step;
import org.apache.coyote.ActionCode;
import org.jspecify.annotations.Nullable;

/** One request as the connection layer tracks it, from its headers' end until it is recycled. */
public final class InboundRequest {
  private final long begunAt = System.nanoTime();
  private final org.apache.catalina.connector.Request request;
  private final GovernedEndpoint endpoint;
  private final GovernedSocket socket;

  /** Null for an HTTP/2 stream. */
  private final @Nullable Exchange exchange;

  private @Nullable Upload upload;
  private @Nullable Admission admission;
  private boolean endless;

  public InboundRequest(org.apache.catalina.connector.Request request, GovernedEndpoint endpoint) {
    this.request = request;
    this.endpoint = endpoint;
    org.apache.coyote.Request coyote = request.getCoyoteRequest();
    socket = SocketNotes.socketOf(coyote);
    boolean multiplexed = !SocketNotes.isHttp1(coyote);
    socket.activity.dropHeaders();
    socket.activity.beginRequest(multiplexed);
    exchange = multiplexed ? null : socket.beginExchange();
  }

  public long ageNanos() {
    return System.nanoTime() - begunAt;
  }

  /** Says whether the request may go on to admission. After a wait, ask again. */
  public Step advance(Request view, boolean mayWait) {
    org.apache.coyote.Request coyote = request.getCoyoteRequest();
    if (exchange != null && upload == null && UnreadBody.remains(request)) {
      upload = new Upload(coyote, exchange, endpoint);
    } else if (exchange == null && !coyote.isFinished()) {
      var client = endpoint.layer().enforcement().policy().clients().identify(view);
      coyote.setInputBuffer(
          new StreamBody(coyote, client.address(), endpoint, this::keepsOthersOut));
    }
    return upload == null ? Step.PROCEED : upload.advance(view, mayWait);
  }

  /** Admission begins, and may read the start of the body. */
  public void noteAdmission(Admission begun) {
    admission = begun;
  }

  /** Admission is over. Whether a slow reader is tolerated depends on what the request holds. */
  public void noteDecided(Admission decided) {
    if (exchange != null) {
      exchange.answer(decided);
    }
  }

  /** Tomcat answers this request itself, and must not then wait on a worker for its body. */
  public void forgoBody() {
    if (exchange != null && UnreadBody.isAnnouncedIn(request.getCoyoteRequest())) {
      request.getCoyoteRequest().getResponse().setHeader("Connection", "close");
      request.getCoyoteRequest().action(ActionCode.DISABLE_SWALLOW_INPUT, null);
    }
  }

  /**
   * Frees the request's place among the uploads, since Governor answers it without waiting for its
   * body.
   */
  public void leavePlace() {
    if (exchange != null) {
      exchange.end();
    }
  }

  /** Governor has sent its own reply. */
  public void noteReplySent() {
    if (exchange != null) {
      socket.noteOwnReply();
    }
  }

  /** The response is an event stream, whose end a stopping server does not wait for. */
  public void noteEndless() {
    if (!endless) {
      endless = true;
      socket.activity.noteEndless();
    }
  }

  private boolean keepsOthersOut() {

    return admission != null && admission.keepsOthersOut();
  }

  public void end() {
    socket.activity.endRequest(endless);
  }
}
