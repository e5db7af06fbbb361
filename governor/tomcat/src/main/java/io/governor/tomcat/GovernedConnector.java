package io.governor.tomcat;

import io.governor.servlet.Installation;
import java.time.Duration;
import org.apache.catalina.connector.Connector;

/** An HTTP connector whose requests pass through Governor before they reach an application. */
public final class GovernedConnector extends Connector {
  private static final long DRAIN_POLL_MILLIS = 20;

  private final GovernedProtocol protocol;

  public GovernedConnector() {
    this(new GovernedProtocol());
  }

  private GovernedConnector(GovernedProtocol protocol) {
    super(protocol);
    this.protocol = protocol;
    setThrowOnFailure(true);
  }

  /** Says who decides. This must be called before the connector is initialised. */
  public void governBy(Installation installation) {
    protocol.governBy(installation, this);
  }

  /** Answers every waiting request with 503, and lets no more wait, as when the server stops. */
  public void dismissWaiting() {
    protocol.adapter().dismissWaiting();
  }

  /**
   * Takes no more connections, answers those who wait, and waits for the running requests. Event
   * streams and WebSockets, which have no end, are not waited for.
   *
   * @return whether every request finished in time
   */
  public boolean drain(Duration patience) throws InterruptedException {
    protocol.closeServerSocketGraceful();
    dismissWaiting();
    long start = System.nanoTime();
    while (protocol.endpoint().hasWorkToFinish()) {
      if (System.nanoTime() - start > patience.toNanos()) {
        return false;
      }
      Thread.sleep(DRAIN_POLL_MILLIS);
    }
    return true;
  }
}
