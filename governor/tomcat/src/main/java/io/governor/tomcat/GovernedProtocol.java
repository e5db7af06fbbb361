package io.governor.tomcat;

import static java.util.Objects.requireNonNull;

import io.governor.servlet.Installation;
import io.governor.tomcat.connection.GovernedEndpoint;
import io.governor.tomcat.connection.GovernedSocket;
import io.governor.tomcat.connection.GovernedUpgrade;
import io.governor.tomcat.connection.SocketNotes;
import io.governor.tomcat.parking.GovernedAdapter;
import java.io.IOException;
import org.apache.catalina.connector.Connector;
import org.apache.coyote.Adapter;
import org.apache.coyote.Processor;
import org.apache.coyote.UpgradeProtocol;
import org.apache.coyote.http11.Http11NioProtocol;
import org.apache.coyote.http11.Http11Processor;
import org.apache.tomcat.util.net.AbstractEndpoint.Handler.SocketState;
import org.apache.tomcat.util.net.SocketEvent;
import org.apache.tomcat.util.net.SocketWrapperBase;
import org.jspecify.annotations.Nullable;

/** HTTP/1.1 with Governor's adapter in place of Tomcat's. HTTP/2 streams use that adapter too. */
public final class GovernedProtocol extends Http11NioProtocol {

  private final GovernedEndpoint endpoint;
  private @Nullable GovernedAdapter governedAdapter;

  GovernedProtocol() {
    this(new GovernedEndpoint());
  }

  private GovernedProtocol(GovernedEndpoint endpoint) {
    super(endpoint);
    this.endpoint = endpoint;
    keepConnectionsAlive();
  }

  @Override
  public void setAdapter(Adapter tomcatsOwn) {
    super.setAdapter(adapter());
  }

  /**
   * Tomcat closes the connection after a 503, which in an overload adds a handshake to every
   * refusal. It calls this after deciding on keep-alive and before writing the status line, so a
   * response that was a 429 until now keeps its connection.
   */
  @Override
  public String getServer() {
    if (governedAdapter != null) {
      governedAdapter.restoreStatus();
    }
    return super.getServer();
  }

  @Override
  public @Nullable UpgradeProtocol getUpgradeProtocol(String name) {
    UpgradeProtocol upgrade = super.getUpgradeProtocol(name);
    return upgrade == null ? null : new GovernedUpgrade(upgrade);
  }

  @Override
  public @Nullable UpgradeProtocol getNegotiatedProtocol(String name) {
    UpgradeProtocol upgrade = super.getNegotiatedProtocol(name);
    return upgrade == null ? null : new GovernedUpgrade(upgrade);
  }

  @Override
  protected Processor createProcessor() {
    return new Http11Processor(this, adapter()) {
      @Override
      public SocketState service(SocketWrapperBase<?> socket) throws IOException {
        SocketNotes.setHttp1Socket(getRequest(), socket);
        return super.service(socket);
      }

      @Override
      public SocketState process(SocketWrapperBase<?> wrapper, SocketEvent event)
          throws IOException {
        var socket = (GovernedSocket) wrapper;
        socket.beforeProcessing(event);
        SocketState state = super.process(socket, event);
        if (!isAsync()) {
          socket.afterProcessing(state);
        }
        return state;
      }
    };
  }

  /** Tomcat's default is 100 requests, but reconnecting costs the server more than the client. */
  void keepConnectionsAlive() {
    setMaxKeepAliveRequests(-1);
  }

  GovernedEndpoint endpoint() {
    return endpoint;
  }

  /** Says who decides. This must be called before the connector is initialised. */
  void governBy(Installation installation, Connector connector) {
    endpoint.governBy(installation.node()::enforcement);
    TomcatLine line = TomcatLine.running();
    governedAdapter =
        new GovernedAdapter(
            connector, endpoint, installation, line.newRequestFactory(), line.loggedIn);
  }

  GovernedAdapter adapter() {
    return requireNonNull(governedAdapter, "governBy was not called");
  }
}
