package io.governor.tomcat;

import static java.util.Objects.requireNonNull;

import io.governor.servlet.Installation;
import java.io.IOException;
import org.apache.catalina.connector.Connector;
import org.apache.coyote.Adapter;
import org.apache.coyote.Processor;
import org.apache.coyote.Response;
import org.apache.coyote.UpgradeProtocol;
import org.apache.coyote.http11.Http11NioProtocol;
import org.apache.coyote.http11.Http11Processor;
import org.apache.tomcat.util.net.AbstractEndpoint.Handler.SocketState;
import org.apache.tomcat.util.net.SocketEvent;
import org.apache.tomcat.util.net.SocketWrapperBase;
import org.jspecify.annotations.Nullable;

/** HTTP/1.1 with Governor's adapter in place of Tomcat's. HTTP/2 streams use that adapter too. */
public final class GovernedProtocol extends Http11NioProtocol {
  /** The response that this thread is committing as a 429, and that must go out as a 503. */
  private final ThreadLocal<@Nullable Response> disguised = new ThreadLocal<>();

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
    Response response = disguised.get();
    if (response != null) {
      response.setStatus(503);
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
        Notes.setHttp1Socket(getRequest(), socket);
        return super.service(socket);
      }

      @Override
      public SocketState process(SocketWrapperBase<?> wrapper, SocketEvent event)
          throws IOException {
        var socket = (GovernedSocket) wrapper;
        if (event == SocketEvent.OPEN_READ) {
          socket.activity.heard();
        }
        SocketState state = super.process(socket, event);
        if (!isAsync()) {
          socket.endExchange();
          socket.activity.endExchange(state == SocketState.UPGRADING);
          if (state == SocketState.LONG) {
            socket.activity.awaitHeaders();
          } else {
            socket.activity.dropHeaders();
          }
        }
        return state;
      }
    };
  }

  /** Tomcat's default is 100 requests, but reconnecting costs the server more than the client. */
  void keepConnectionsAlive() {
    setMaxKeepAliveRequests(-1);
  }

  void disguise(@Nullable Response response) {
    disguised.set(response);
  }

  GovernedEndpoint endpoint() {
    return endpoint;
  }

  /** Says who decides. This must be called before the connector is initialised. */
  void governBy(Installation installation, Connector connector) {
    endpoint.layer().governBy(installation.node()::enforcement);
    governedAdapter = new GovernedAdapter(connector, this, installation);
  }

  GovernedAdapter adapter() {
    return requireNonNull(governedAdapter, "governBy was not called");
  }
}
