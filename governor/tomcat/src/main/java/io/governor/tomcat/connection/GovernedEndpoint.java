package io.governor.tomcat.connection;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.governor.core.admission.Enforcement;
import io.governor.core.client.Address;
import io.governor.core.time.SystemScheduler;
import io.governor.tomcat.budget.ConnectionRules;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.catalina.core.StandardThreadExecutor;
import org.apache.tomcat.util.net.NioChannel;
import org.apache.tomcat.util.net.NioEndpoint;
import org.apache.tomcat.util.net.SecureNioChannel;
import org.apache.tomcat.util.net.SocketBufferHandler;
import org.apache.tomcat.util.net.SocketEvent;
import org.apache.tomcat.util.net.SocketProcessorBase;
import org.apache.tomcat.util.net.SocketWrapperBase;
import org.apache.tomcat.util.threads.ResizableExecutor;
import org.apache.tomcat.util.threads.TaskThreadFactory;
import org.apache.tomcat.util.threads.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/**
 * Tomcat's sockets and threads, with the connection layer deciding on each new socket. It also
 * notes how long work queues for a thread, which Tomcat does not.
 */
public final class GovernedEndpoint extends NioEndpoint {
  /**
   * An idle worker ends after this long. Each pause of the JVM leaves a backlog that wakes every
   * worker and adds a few, so with Tomcat's default of a minute their number would only grow.
   */
  private static final long IDLE_THREAD_MILLIS = 5_000;

  /**
   * While the workers are behind, each new connection is taken in this much later. In the kernel's
   * queue it costs nothing, but here it would cost buffers and make every other one later still.
   */
  private static final long ACCEPT_PAUSE_NANOS = 1_000_000;

  private final ThreadLocal<long[]> lag = ThreadLocal.withInitial(() -> new long[1]);
  private final ConnectionLayer layer = new ConnectionLayer();
  private final Uploads uploads = new Uploads();
  private @Nullable SystemScheduler sweeper;
  private volatile @Nullable DeferredRegistrations registrations;

  /** It has no pool, and so does nothing, if the executor is not the endpoint's own. */
  private volatile RelayQueue queue = new RelayQueue();

  /** Says where the rules in force come from. */
  @NotAnOverride
  public void governBy(Supplier<Enforcement> current) {
    layer.governBy(current);
  }

  @NotAnOverride
  public void configure(ConnectionRules rules) {
    layer.configure(rules);
  }

  /** The requests that run while their body is still arriving. */
  @NotAnOverride
  public int runningUploads() {
    return uploads.taken();
  }

  ConnectionLayer layer() {
    return layer;
  }

  DeferredRegistrations registrations() {
    return requireNonNull(registrations, "the endpoint has not started");
  }

  Uploads uploads() {
    return uploads;
  }

  /** Virtual threads have no pool to ask, so there each running request stands for one. */
  @NotAnOverride
  public long busyThreads() {
    return getExecutor() != null && mostThreads() == 0
        ? layer.enforcement().bulkheads().status().bulkheads().stream()
            .mapToLong(b -> b.running())
            .sum()
        : Math.max(0, getCurrentThreadsBusy());
  }

  /** The size of the executor, its own or a shared one; zero if it has none, or no known size. */
  @NotAnOverride
  public int mostThreads() {
    Executor executor = getExecutor();
    if (executor instanceof ThreadPoolExecutor pool) {
      return pool.getMaximumPoolSize();
    }
    if (executor instanceof java.util.concurrent.ThreadPoolExecutor pool) {
      return pool.getMaximumPoolSize();
    }
    return executor instanceof ResizableExecutor shared ? shared.getMaxThreads() : 0;
  }

  @NotAnOverride
  public boolean hasWorkToFinish() {
    return sockets().anyMatch(GovernedSocket::hasWorkToFinish);
  }

  /** Makes one of Governor's decisions, which may queue for a lock but never waits for long. */
  @NotAnOverride
  public <T> T decide(Supplier<T> decision) {
    RelayQueue workers = queue;
    workers.beginDeciding();
    try {
      return decision.get();
    } finally {
      workers.endDeciding();
    }
  }

  /**
   * Runs an action that wakes a parked request, which then goes ahead of the sockets that wait for
   * a thread. It may have been given a permit, which would lie idle meanwhile.
   */
  @NotAnOverride
  public void resume(Runnable wake) {
    queue.urgently(wake);
  }

  /** How long the work that this thread now does had waited for it. */
  @NotAnOverride
  public long lagNanos() {
    return lag.get()[0];
  }

  /** The sockets that are ready, and wait for a thread. */
  @NotAnOverride
  public int backlog() {
    Executor executor = getExecutor();
    if (executor instanceof StandardThreadExecutor shared) {
      return Math.max(0, shared.getQueueSize());
    }
    return executor instanceof ThreadPoolExecutor pool ? pool.getQueue().size() : 0;
  }

  @NotAnOverride
  public int openConnections() {
    return connections.size();
  }

  /** Tomcat's own setter leaves an acceptor that waits for a slot asleep; a count down wakes it. */
  @NotAnOverride
  public void resizeConnections(int most) {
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

  /** Makes Tomcat's usual thread pool, but with a {@link RelayQueue}. */
  @Override
  public void createExecutor() {
    if (getUseVirtualThreads()) {
      super.createExecutor();
      return;
    }
    String idleMillis = getProperty("threadsMaxIdleTime"); // Older patches have no getter.

    var threads = new TaskThreadFactory(getName() + "-exec-", getDaemon(), getThreadPriority());
    queue = new RelayQueue();
    setExecutor(
        queue.newPool(
            getMinSpareThreads(),
            getMaxThreads(),
            idleMillis == null ? IDLE_THREAD_MILLIS : Long.parseLong(idleMillis),
            threads));
    internalExecutor = true; // So that Tomcat resizes and stops it.
  }

  @Override
  public void startInternal() throws Exception {
    sweeper = new SystemScheduler("connections");
    registrations = new DeferredRegistrations(sweeper);
    super.startInternal();
    sweeper.every(
        ConnectionLayer.SWEEP_NANOS,
        () -> layer.sweep(sockets().toList(), isOutOfThreads(), uploads.areWanted()));
  }

  @Override
  public void stopInternal() {
    if (sweeper != null) {
      sweeper.close();
    }
    super.stopInternal();
  }

  /**
   * Takes a new connection in. Tomcat has no hook for the wrapper's class, so this does all that
   * the inherited method does. On false, the acceptor closes a socket that is listed, and no other.
   */
  @Override
  protected boolean setSocketOptions(SocketChannel channel) {
    if (queue.isBehind()) {
      LockSupport.parkNanos(ACCEPT_PAUSE_NANOS);
    }
    try {
      Address peer = peerOf(channel);
      if (layer.admits(peer)) {
        open(channel, peer);
        return true;
      }
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      getLog().debug("A new connection could not be set up", e);
    }
    if (!connections.containsKey(channel)) {
      destroySocket(channel);
    }
    return false;
  }

  /** The poller comes here with each socket that is ready, so it is awake. */
  @Override
  public boolean processSocket(
      SocketWrapperBase<NioChannel> socket, SocketEvent event, boolean dispatch) {
    boolean processed = super.processSocket(socket, event, dispatch);
    registrations().runAll();
    return processed;
  }

  @Override
  protected SocketProcessorBase<NioChannel> createSocketProcessor(
      SocketWrapperBase<NioChannel> socket, SocketEvent event) {
    return new TimedProcessor(socket, event);
  }

  private void open(SocketChannel channel, Address peer) throws IOException {
    NioChannel buffers = getNioChannels() == null ? null : getNioChannels().pop();
    if (buffers == null) {
      var handler =
          new SocketBufferHandler(
              socketProperties.getAppReadBufSize(),
              socketProperties.getAppWriteBufSize(),
              socketProperties.getDirectBuffer());
      buffers = isSSLEnabled() ? new TlsChannel(handler, this) : new NioChannel(handler);
    }
    var socket = new GovernedSocket(buffers, channel, peer, this);
    buffers.reset(channel, socket);
    layer.opened(socket);
    connections.put(channel, socket);
    channel.configureBlocking(false);
    if (getUnixDomainSocketPath() == null) {
      socketProperties.setProperties(channel.socket());
    }
    socket.setReadTimeout(getConnectionTimeout());
    socket.setWriteTimeout(getConnectionTimeout());
    socket.setKeepAliveLeft(getMaxKeepAliveRequests());
    getPoller().register(socket);
  }

  boolean isOutOfThreads() {
    int most = mostThreads();
    return most > 0 && getCurrentThreadsBusy() >= most;
  }

  private Stream<GovernedSocket> sockets() {
    return connections.values().stream().map(GovernedSocket.class::cast);
  }

  private static Address peerOf(SocketChannel channel) throws IOException {
    return channel.getRemoteAddress() instanceof InetSocketAddress peer
        ? requireNonNullElse(Address.parse(peer.getAddress().getHostAddress()), Address.UNKNOWN)
        : Address.UNKNOWN;
  }

  /** Shows how much of the next record has come. */
  static final class TlsChannel extends SecureNioChannel {
    TlsChannel(SocketBufferHandler buffers, NioEndpoint endpoint) {
      super(buffers, endpoint);
    }

    int pending() {
      return netInBuffer.position();
    }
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

    /** Workers that are behind would never catch up if they answered clients who have left. */
    @Override
    protected void doRun() {
      long waited = System.nanoTime() - readyAt;
      if (waited > TaskOrder.LATE_NANOS
          && event == SocketEvent.OPEN_READ
          && ((GovernedSocket) socketWrapper).isAbandoned()) {
        socketWrapper.close();
        queue.noteDropped();
      } else {
        lag.get()[0] = waited;
        super.doRun();
      }
    }
  }
}
