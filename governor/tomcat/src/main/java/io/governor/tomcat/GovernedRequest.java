package io.governor.tomcat;

import io.governor.core.admission.Admission;
import io.governor.servlet.Passage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.catalina.Container;
import org.apache.catalina.Context;
import org.apache.catalina.Valve;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.connector.Request;
import org.apache.catalina.valves.RequestFilterValve;
import org.apache.coyote.ActionCode;
import org.apache.coyote.ContinueResponseTiming;
import org.apache.tomcat.util.buf.ByteChunk;
import org.jspecify.annotations.Nullable;

/** A request that carries its admission. Tomcat reuses the object, after {@link #recycle}. */
final class GovernedRequest extends Request {
  @Nullable Intake intake;
  @Nullable Admission admission;
  @Nullable Passage passage;
  @Nullable UnreadBody unreadBody;

  /** Set while the request is parked. */
  volatile @Nullable Parking parking;

  /** Set between a wake and the second pass through the adapter. */
  Parking.@Nullable Wake woken;

  GovernedRequest(Connector connector, org.apache.coyote.Request coyoteRequest) {
    super(connector, coyoteRequest);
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
        && context.getRealm().findSecurityConstraints(this, context) != null;
  }

  /** Unlike {@code getInputStream}, this leaves the application its choice of how to read. */
  InputStream openBody() throws IOException {
    getCoyoteRequest().action(ActionCode.ACK, ContinueResponseTiming.ALWAYS);
    return getStream();
  }

  /** Puts the start of the body back, ahead of whatever has not been read. */
  void giveBack(byte[] peeked) {
    if (peeked.length == 0) {
      return;
    }
    ByteBuffer buffered = inputBuffer.getByteBuffer();
    if (GovernedProtocol.isHttp1(getCoyoteRequest()) && isFinished() && !buffered.hasRemaining()) {
      // As Tomcat's form login does. Only then is a reader that does not block told of the bytes.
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

  /** This alone keeps Tomcat from finishing and recycling a parked request. */
  @Override
  public boolean isAsync() {
    return parking != null || super.isAsync();
  }

  /** The passage is not set as an attribute, so that the application's listeners never see it. */
  @Override
  public @Nullable Object getAttribute(String name) {
    return Passage.ATTRIBUTE.equals(name) ? passage : super.getAttribute(name);
  }

  /** Every request ends here, whether it was answered, failed, went async or was upgraded. */
  @Override
  public void recycle() {
    Parking unclaimed = parking;
    if (unclaimed != null) {
      unclaimed.cancel();
    }
    if (admission != null) {
      org.apache.coyote.Response answer = getCoyoteRequest().getResponse();
      if (admission.awaitsAnswer() && !answer.isExceptionPresent() && isConnected(answer)) {
        admission.noteAnswer(answer.getStatus(), answer.getMimeHeaders().getHeader("Location"));
      }
      admission.close();
    }
    if (intake != null) {
      intake.end();
    }
    intake = null;
    admission = null;
    passage = null;
    unreadBody = null;
    parking = null;
    woken = null;
    super.recycle();
  }

  private static boolean isConnected(org.apache.coyote.Response response) {
    var allowed = new AtomicBoolean();
    response.action(ActionCode.IS_IO_ALLOWED, allowed);
    return allowed.get();
  }
}
