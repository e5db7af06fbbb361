package io.governor.tomcat;

import io.governor.filter.Installation;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;

/** An HTTP connector whose requests pass through Governor before they reach an application. */
public final class GovernedConnector extends Connector {
  private final GovernedProtocol protocol;

  public GovernedConnector() {
    this(new GovernedProtocol(new GovernedEndpoint()));
  }

  private GovernedConnector(GovernedProtocol protocol) {
    super(protocol);
    this.protocol = protocol;
    setThrowOnFailure(true);
  }

  /** Says who decides. This must be called before the connector is initialised. */
  public void governBy(Installation installation) {
    protocol.useAdapter(new GovernedAdapter(this, protocol, installation));
  }

  /** Answers every parked request with 503, and parks no more, as when the server stops. */
  public void dismissWaiting() {
    protocol.adapter().dismissWaiting();
  }

  @Override
  public Request createRequest(org.apache.coyote.Request coyoteRequest) {
    return new GovernedRequest(this, coyoteRequest);
  }

  @Override
  public Response createResponse(org.apache.coyote.Response coyoteResponse) {
    return new GovernedResponse(coyoteResponse);
  }

  GovernedProtocol protocol() {
    return protocol;
  }
}
