package io.governor.tomcat.parking;

import org.apache.catalina.connector.Connector;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.jspecify.annotations.Nullable;

/** The requests and responses of Tomcat 11. */
public final class Tomcat11Requests implements RequestFactory {
  @Override
  public Request newRequest(
      Connector connector, org.apache.coyote.Request coyote, GovernedRequest governed) {
    return new Request(connector, coyote) {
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
  }

  @Override
  public Response newResponse(org.apache.coyote.Response coyote, GovernedRequest governed) {
    return new Response(coyote) {
      @Override
      public void setStatus(int status) {
        super.setStatus(governed.statusFor(status));
      }

      @Override
      public void setContentType(@Nullable String type) {
        super.setContentType(type);
        governed.noteContentType(type);
      }
    };
  }
}
