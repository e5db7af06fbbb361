package io.governor.tomcat.parking;

import static jakarta.servlet.http.HttpServletResponse.SC_BAD_REQUEST;
import static jakarta.servlet.http.HttpServletResponse.SC_REQUEST_TIMEOUT;
import static java.util.Objects.requireNonNull;

import io.governor.core.admission.Admission;
import io.governor.servlet.AdmittedRequest;
import io.governor.servlet.Presentation;
import io.governor.tomcat.connection.InboundRequest;
import io.governor.tomcat.connection.SocketNotes;
import io.governor.tomcat.connection.UnreadBody;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.catalina.Container;
import org.apache.catalina.Context;
import org.apache.catalina.Valve;
import org.apache.catalina.Wrapper;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.connector.CoyoteAdapter;
import org.apache.catalina.connector.InputBuffer;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.RequestFilterValve;
import org.apache.coyote.ActionCode;
import org.apache.coyote.ContinueResponseTiming;
import org.apache.tomcat.util.buf.ByteChunk;
import org.jspecify.annotations.Nullable;

/**
 * What Governor keeps with a request of Tomcat's, which a {@link RequestFactory} has made to call
 * the public methods here. Tomcat reuses both, after {@link #recycle}.
 */
public final class GovernedRequest {
  /** A slot in a coyote request's notes that neither Tomcat nor {@link SocketNotes} uses. */
  private static final int NOTE = 22;

  final Request tomcats;
  @Nullable InboundRequest inbound;
  @Nullable Admission admission;
  @Nullable AdmittedRequest admitted;
  @Nullable UnreadBody unreadBody;

  /** Set while the request is parked. */
  volatile @Nullable Parking parking;

  /** Set between a wake and the second pass through the adapter. */
  Parking.@Nullable Wake woken;

  private @Nullable InputBuffer bodyBuffer;

  /** Does what Tomcat's adapter does for a coyote request that it has not seen before. */
  GovernedRequest(
      RequestFactory factory,
      Connector connector,
      org.apache.coyote.Request req,
      org.apache.coyote.Response res) {
    tomcats = factory.newRequest(connector, req, this);
    Response response = factory.newResponse(res, this);
    tomcats.setResponse(response);
    response.setRequest(tomcats);
    req.setNote(CoyoteAdapter.ADAPTER_NOTES, tomcats);
    res.setNote(CoyoteAdapter.ADAPTER_NOTES, response);
    req.getParameters().setQueryStringCharset(connector.getURICharset());
    req.setNote(NOTE, this);
  }

  /** The one that was made for this coyote request, if any was. */
  static @Nullable GovernedRequest of(org.apache.coyote.Request coyote) {
    return (GovernedRequest) coyote.getNote(NOTE);
  }

  /** Only a subclass can reach the buffer through which the application reads the body. */
  public void noteBodyBuffer(InputBuffer buffer) {
    bodyBuffer = buffer;
  }

  /** Tomcat neither finishes nor recycles a request that says it is async. */
  public boolean isParked() {
    return parking != null;
  }

  /**
   * Supplies Governor's request attribute. It is never really set, so that the application's
   * attribute listeners are not told of it.
   */
  public @Nullable Object attribute(String name) {
    return AdmittedRequest.ATTRIBUTE.equals(name) ? admitted : null;
  }

  /**
   * The status to set in place of this one. A read that timed out is answered with 408, but Tomcat
   * sets 400 if the application lets the failure through, and its older patches do so at once.
   */
  public int statusFor(int status) {
    return status == SC_BAD_REQUEST
            && getCoyoteRequest().getErrorException() instanceof SocketTimeoutException
        ? SC_REQUEST_TIMEOUT
        : status;
  }

  /** Tomcat sends the setters of the header to {@code setContentType} too. */
  public void noteContentType(@Nullable String type) {
    if (admitted != null) {
      admitted.noteContentType(type, getResponse()::isCommitted);
    }
    if (inbound != null && AdmittedRequest.isEventStream(type)) {
      inbound.noteEndless();
    }
  }

  /** Every request ends here, whether it was answered, failed, went async or was upgraded. */
  public void recycle() {
    Parking unclaimed = parking;
    if (unclaimed != null) {
      unclaimed.cancel();
    }
    if (admission != null) {
      org.apache.coyote.Response answer = getCoyoteRequest().getResponse();
      boolean matters = admission.awaitsAnswer() || answer.getStatus() >= 500;
      if (matters && !answer.isExceptionPresent() && isConnected(answer)) {
        admission.noteAnswer(answer.getStatus(), answer.getMimeHeaders().getHeader("Location"));
      }
      admission.close();
    }
    if (inbound != null) {
      inbound.end();
    }
    inbound = null;
    admission = null;
    admitted = null;
    unreadBody = null;
    parking = null;
    woken = null;
  }

  org.apache.coyote.Request getCoyoteRequest() {
    return tomcats.getCoyoteRequest();
  }

  Response getResponse() {
    return tomcats.getResponse();
  }

  Context getContext() {
    return tomcats.getContext();
  }

  /** Shows the application the client that a proxy reports, and the path without a pass. */
  void present(Presentation presentation) {
    org.apache.coyote.Request coyote = getCoyoteRequest();
    if (presentation.address() != null) {
      tomcats.setRemoteAddr(presentation.address());
      tomcats.setRemoteHost(presentation.address());
    }
    Boolean secure = presentation.secure();
    if (secure != null) {
      tomcats.setSecure(secure);
      coyote.scheme().setString(presentation.scheme());
      tomcats.setServerPort(presentation.port());
    }
    if (presentation.rawPath() != null) {
      coyote.requestURI().setString(presentation.rawPath());
    }
  }

  /** Whether its application has been reloaded or undeployed since the request was mapped. */
  boolean hasStaleMapping() {
    Wrapper servlet = tomcats.getWrapper();
    return getContext().getPaused()
        || !getContext().getState().isAvailable()
        || (servlet != null && !servlet.getState().isAvailable());
  }

  /** Whether the container may keep a client from the path, which a cached page would get round. */
  boolean isUnderConstraint() {
    Context context = getContext();
    for (Container level = context; level != null; level = level.getParent()) {
      for (Valve valve = level.getPipeline().getFirst(); valve != null; valve = valve.getNext()) {
        if (valve instanceof RequestFilterValve) {
          return true;
        }
      }
    }
    return context.findConstraints().length > 0
        && context.getRealm().findSecurityConstraints(tomcats, context) != null;
  }

  /** Unlike {@code getInputStream}, this leaves the application its choice of how to read. */
  InputStream openBody() throws IOException {
    getCoyoteRequest().action(ActionCode.ACK, ContinueResponseTiming.ALWAYS);
    return tomcats.getStream();
  }

  /** Puts the start of the body back, ahead of whatever has not been read. */
  void giveBack(byte[] peeked) {
    if (peeked.length == 0) {
      return;
    }
    InputBuffer inputBuffer = requireNonNull(bodyBuffer);
    ByteBuffer buffered = inputBuffer.getByteBuffer();
    if (SocketNotes.isHttp1(getCoyoteRequest())
        && tomcats.isFinished()
        && !buffered.hasRemaining()) {
      // Tomcat's form login replays a body in the same way. Only so is a non-blocking reader told
      // of the bytes.
      var body = new ByteChunk();
      body.setBytes(peeked, 0, peeked.length);
      getCoyoteRequest().action(ActionCode.REQ_SET_BODY_REPLAY, body);
    } else {
      inputBuffer.setByteBuffer(
          ByteBuffer.allocate(peeked.length + buffered.remaining())
              .put(peeked)
              .put(buffered)
              .flip());
    }
  }

  private static boolean isConnected(org.apache.coyote.Response response) {
    var allowed = new AtomicBoolean();
    response.action(ActionCode.IS_IO_ALLOWED, allowed);
    return allowed.get();
  }
}
