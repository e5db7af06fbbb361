package io.governor.tomcat.older;

import io.governor.tomcat.parking.GovernedRequest;
import io.governor.tomcat.parking.RequestFactory;
import java.io.IOException;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.jspecify.annotations.Nullable;

/** The requests and responses of Tomcat 10.1, and of Tomcat 9, which has the same constructors. */
public final class Tomcat10Requests implements RequestFactory {
  @Override
  public Request newRequest(
      Connector connector, org.apache.coyote.Request coyote, GovernedRequest governed) {
    var made =
        new Request(connector) {
          {
            governed.noteBodyBuffer(inputBuffer);
          }

          @Override
          public boolean isAsync() {
            return governed.isParked() || super.isAsync();
          }

          @Override
          public @Nullable Object getAttribute(String name) {
            Object own = governed.attribute(name);
            return own == null ? super.getAttribute(name) : own;
          }

          @Override
          public void recycle() {
            governed.recycle();
            super.recycle();
          }
        };
    made.setCoyoteRequest(coyote);
    return made;
  }

  @Override
  public Response newResponse(org.apache.coyote.Response coyote, GovernedRequest governed) {
    var made =
        new Response() {
          @Override
          public void setStatus(int status) {
            super.setStatus(governed.statusFor(status));
          }

          @Override
          public void sendError(int status, @Nullable String message) throws IOException {
            super.sendError(governed.statusFor(status), message);
          }

          @Override
          public void setContentType(@Nullable String type) {
            super.setContentType(type);
            governed.noteContentType(type);
          }
        };
    made.setCoyoteResponse(coyote);
    return made;
  }
}
