package io.governor.tomcat;

import java.util.concurrent.Executor;
import org.apache.tomcat.util.net.NioChannel;
import org.apache.tomcat.util.net.NioEndpoint;
import org.apache.tomcat.util.net.SocketEvent;
import org.apache.tomcat.util.net.SocketProcessorBase;
import org.apache.tomcat.util.net.SocketWrapperBase;
import org.apache.tomcat.util.threads.ThreadPoolExecutor;

/**
 * Tomcat's sockets and threads. It notes how long work queues for a thread, which Tomcat does not.
 */
final class GovernedEndpoint extends NioEndpoint {
  private final ThreadLocal<long[]> lag = ThreadLocal.withInitial(() -> new long[1]);

  /** How long the work that this thread now does had waited for it. */
  long lagNanos() {
    return lag.get()[0];
  }

  /** The sockets that are ready, and wait for a thread. */
  int backlog() {
    Executor executor = getExecutor();
    return executor instanceof ThreadPoolExecutor pool ? pool.getQueue().size() : 0;
  }

  int openConnections() {
    return connections.size();
  }

  /** Tomcat's own setter leaves an acceptor that waits for a slot asleep; a count down wakes it. */
  void resizeConnections(int most) {
    int before = getMaxConnections();
    setMaxConnections(most);
    if (isRunning() && most > before && getConnectionCount() < most) {
      try {
        countUpOrAwaitConnection();
        countDownConnection();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }

  @Override
  protected SocketProcessorBase<NioChannel> createSocketProcessor(
      SocketWrapperBase<NioChannel> socket, SocketEvent event) {
    return new TimedProcessor(socket, event);
  }

  private final class TimedProcessor extends SocketProcessor {
    private long readyAt;

    TimedProcessor(SocketWrapperBase<NioChannel> socket, SocketEvent event) {
      super(socket, event);
    }

    /** Called by the constructor, and again whenever Tomcat reuses the processor. */
    @Override
    public void reset(SocketWrapperBase<NioChannel> socket, SocketEvent event) {
      super.reset(socket, event);
      readyAt = System.nanoTime();
    }

    @Override
    protected void doRun() {
      lag.get()[0] = System.nanoTime() - readyAt;
      super.doRun();
    }
  }
}
