package io.governor.tomcat;

import org.apache.coyote.Adapter;
import org.apache.coyote.Processor;
import org.apache.coyote.Request;
import org.apache.coyote.UpgradeProtocol;
import org.apache.coyote.http11.upgrade.InternalHttpUpgradeHandler;
import org.apache.tomcat.util.net.SocketWrapperBase;

/**
 * An upgrade that only a request without a body gets. To upgrade a plain request to HTTP/2, Tomcat
 * first reads its whole body on a worker, and refuses one over 4 KB. Java's own client asks for
 * that upgrade by default, so such a request stays on HTTP/1.1.
 */
record BodilessUpgrade(UpgradeProtocol upgrade) implements UpgradeProtocol {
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
    return upgrade.getProcessor(socket, adapter);
  }

  @Override
  public InternalHttpUpgradeHandler getInternalUpgradeHandler(
      SocketWrapperBase<?> socket, Adapter adapter, Request request) {
    return upgrade.getInternalUpgradeHandler(socket, adapter, request);
  }
}
