package io.governor.tomcat.connection;

import org.apache.coyote.Adapter;
import org.apache.coyote.Processor;
import org.apache.coyote.Request;
import org.apache.coyote.Response;
import org.apache.coyote.UpgradeProtocol;
import org.apache.coyote.http11.upgrade.InternalHttpUpgradeHandler;
import org.apache.tomcat.util.net.SocketEvent;
import org.apache.tomcat.util.net.SocketWrapperBase;

/** HTTP/2, with streams that know their connection. */
public record GovernedUpgrade(UpgradeProtocol upgrade) implements UpgradeProtocol {
  /**
   * To upgrade a plain request to HTTP/2, Tomcat first reads its whole body on a worker, and
   * refuses one over 4 KB. Java's own client asks for that upgrade by default, so such a request
   * stays on HTTP/1.1.
   */
  @Override
  public boolean accept(Request request) {
    return !UnreadBody.isAnnouncedIn(request) && upgrade.accept(request);
  }

  @Override
  public String getHttpUpgradeName(boolean secure) {
    return upgrade.getHttpUpgradeName(secure);
  }

  @Override
  public byte[] getAlpnIdentifier() {
    return upgrade.getAlpnIdentifier();
  }

  @Override
  public String getAlpnName() {
    return upgrade.getAlpnName();
  }

  @Override
  public Processor getProcessor(SocketWrapperBase<?> socket, Adapter adapter) {
    return upgrade.getProcessor(socket, new StreamAdapter(adapter, socket));
  }

  @Override
  public InternalHttpUpgradeHandler getInternalUpgradeHandler(
      SocketWrapperBase<?> socket, Adapter adapter, Request request) {
    return upgrade.getInternalUpgradeHandler(socket, new StreamAdapter(adapter, socket), request);
  }

  /** The adapter of one connection's streams. Nothing else leads from a stream to its socket. */
  private record StreamAdapter(Adapter adapter, SocketWrapperBase<?> socket) implements Adapter {
    @Override
    public void service(Request request, Response response) throws Exception {
      SocketNotes.setHttp2Socket(request, socket);
      adapter.service(request, response);
    }

    @Override
    public boolean prepare(Request request, Response response) throws Exception {
      return adapter.prepare(request, response);
    }

    @Override
    public boolean asyncDispatch(Request request, Response response, SocketEvent event)
        throws Exception {
      return adapter.asyncDispatch(request, response, event);
    }

    @Override
    public void log(Request request, Response response, long time) {
      adapter.log(request, response, time);
    }

    @Override
    public void checkRecycled(Request request, Response response) {
      adapter.checkRecycled(request, response);
    }

    @Override
    public String getDomain() {
      return adapter.getDomain();
    }
  }
}
