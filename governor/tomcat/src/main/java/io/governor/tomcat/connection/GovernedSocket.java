package io.governor.tomcat.connection;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.governor.core.client.Address;
import io.governor.tomcat.budget.ConnectionRules;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.tomcat.util.net.AbstractEndpoint.Handler.SocketState;
import org.apache.tomcat.util.net.NioChannel;
import org.apache.tomcat.util.net.NioEndpoint;
import org.apache.tomcat.util.net.SocketEvent;
import org.jspecify.annotations.Nullable;

/**
 * One connection. Whichever thread serves it counts its bytes and says when it waits for the
 * client; the sweep reads that a few times a second, and works out the data rates.
 */
public final class GovernedSocket extends NioEndpoint.NioSocketWrapper {
  private static final ByteBuffer GET = US_ASCII.encode("GET ");

  final Address peer;
  final boolean spared;
  final Activity activity;

  private final ConnectionLayer layer;
  private final DeferredRegistrations registrations;
  private final SocketChannel channel;
  private final AtomicReference<@Nullable Violation> cutFor = new AtomicReference<>();
  private volatile @Nullable Exchange exchange;

  /** Only the thread that serves the connection uses these two. */
  private boolean skipsNextRead;

  private boolean hasSkippedRead;

  GovernedSocket(
      NioChannel buffers, SocketChannel channel, Address peer, GovernedEndpoint endpoint) {
    super(buffers, endpoint);
    this.channel = channel;
    this.peer = peer;
    layer = endpoint.layer();
    registrations = endpoint.registrations();
    spared = layer.spares(peer);
    activity = new Activity(layer);
  }

  /** Tomcat's HTTP/1.x processor is about to handle this event. */
  @NotAnOverride
  public void beforeProcessing(SocketEvent event) {
    if (event == SocketEvent.OPEN_READ) {
      activity.heard();
    }
  }

  /** Tomcat's HTTP/1.x processor has returned this state, and no request runs asynchronously. */
  @NotAnOverride
  public void afterProcessing(SocketState state) {
    endExchange();
    activity.endExchange(state == SocketState.UPGRADING);
    if (state == SocketState.LONG) {
      activity.awaitHeaders();
    } else {
      activity.dropHeaders();
    }
  }

  /** An HTTP/1.x request has come. A pipelined one ends the one before it. */
  Exchange beginExchange() {
    endExchange();
    var begun = new Exchange(this);
    exchange = begun;
    return begun;
  }

  void endExchange() {
    Exchange ended = exchange;
    if (ended != null) {
      exchange = null;
      ended.end();
    }
  }

  /**
   * Tomcat reads again straight after a response, in case the next request has come. That is a
   * wasted system call after nearly every refusal, and the poller would report those bytes anyway.
   * It would not report what a TLS channel has buffered, so there the read is made.
   */
  void noteOwnReply() {
    skipsNextRead = !(getSocket() instanceof GovernedEndpoint.TlsChannel);
  }

  /**
   * Whether the next request is a GET whose client has hung up already. Others may change
   * something, and so run even then. Only reading past the request can tell, so it goes into the
   * buffer that Tomcat looks in first. With TLS those bytes would be of no use there.
   */
  boolean isAbandoned() {
    if (getCurrentProcessor() != null || getSocket() instanceof GovernedEndpoint.TlsChannel) {
      return false;
    }
    socketBufferHandler.configureReadBufferForWrite();
    ByteBuffer bytes = socketBufferHandler.getReadBuffer();
    int read;
    try {
      do {
        read = channel.read(bytes);
      } while (read > 0);
    } catch (IOException reset) {
      read = -1;
    }
    return read < 0 && bytes.slice(0, Math.min(GET.limit(), bytes.position())).equals(GET);
  }

  /** Updates the data rates of the running request, if there is one. */
  void inspect(ConnectionRules rules, SlowClients slow, long elapsedNanos) {
    Exchange current = exchange;
    if (current == null) {
      return;
    }
    if (current.isWriting()) {
      // The kernel calls a socket writable only when a third of its buffer is free, which can be a
      // megabyte. Woken, the writer tries all the same, and so shows what the client has taken.
      synchronized (writePending) {
        writePending.notifyAll();
      }
    }
    current.inspect(rules, slow, elapsedNanos);
  }

  /** The part of a TLS record that has come. A whole one takes a slow client long. */
  int undeciphered() {
    return getSocket() instanceof GovernedEndpoint.TlsChannel tls ? tls.pending() : 0;
  }

  /** How much of what was written has yet to reach the client; zero if that is not known. */
  long undelivered(SendQueues kernel) {
    return !peer.equals(Address.UNKNOWN)
            && channel.socket().getRemoteSocketAddress() instanceof InetSocketAddress remote
        ? kernel.heldFor(channel.socket().getLocalPort(), remote)
        : 0;
  }

  boolean isIdleOrStalled(long now) {
    Exchange current = exchange;
    if (current != null) {
      return current.isStalled();
    }
    return getSendfileData() == null
        ? activity.isBetweenRequests(now)
        : System.currentTimeMillis() - getLastWrite() > layer.rules().response().grace().toMillis();
  }

  boolean hasWorkToFinish() {
    return activity.hasWorkToFinish() || getSendfileData() != null;
  }

  /** How many bytes of the request the kernel holds; zero where TLS hides that. */
  int unreadInKernel() throws IOException {
    return getSslSupport() == null && !peer.equals(Address.UNKNOWN)
        ? channel.socket().getInputStream().available()
        : 0;
  }

  /**
   * Ends the connection from any thread, and tells whether this call was the first to. Closing it
   * here would hand its buffers on while a worker may be using them. Shut down, it wakes whoever
   * waits for it, and Tomcat closes it as if the client had left.
   */
  boolean cut(Violation violation) {
    if (!cutFor.compareAndSet(null, violation)) {
      return false;
    }
    try {
      Exchange current = exchange;
      if (getSendfileData() != null || (current != null && current.isWriting())) {
        channel.setOption(StandardSocketOptions.SO_LINGER, 0); // Frees what the kernel has queued.
        channel.shutdownOutput();
      }
      channel.shutdownInput();
    } catch (IOException | UnsupportedOperationException closed) {
      // By the client, or by the writer that has just been woken.
    }
    return true;
  }

  @Override
  public int read(boolean block, byte[] to, int offset, int length) throws IOException {
    try {
      return received(super.read(block, to, offset, length));
    } catch (EOFException end) {
      throw isCutForSlowBody() ? Violation.slowBody() : end;
    }
  }

  @Override
  public int read(boolean block, ByteBuffer to) throws IOException {
    boolean skips = skipsNextRead && !block && socketBufferHandler.isReadBufferEmpty();
    skipsNextRead = false;
    hasSkippedRead = skips;
    if (skips) {
      return 0;
    }
    try {
      return received(super.read(block, to));
    } catch (EOFException end) {
      throw isCutForSlowBody() ? Violation.slowBody() : end;
    }
  }

  @Override
  public void unRead(@Nullable ByteBuffer bytes) {
    Exchange current = exchange;
    if (current != null && bytes != null) {
      current.unread(bytes.remaining());
    }
    super.unRead(bytes);
  }

  /** Both a blocked read and an application's read listener come here when nothing has arrived. */
  @Override
  public void registerReadInterest() {
    Exchange current = exchange;
    if (current != null) {
      current.awaitBody();
    }
    if (hasSkippedRead && current == null) {
      hasSkippedRead = false;
      registrations.defer(
          () -> {
            if (!isClosed()) {
              super.registerReadInterest();
            }
          });
    } else {
      super.registerReadInterest();
    }
  }

  @Override
  protected void doWrite(boolean block, ByteBuffer from) throws IOException {
    Exchange current = exchange;
    if (current == null || !block) {
      super.doWrite(block, from);
      return;
    }
    current.beginWrite(from);
    try {
      super.doWrite(true, from);
    } finally {
      current.endWrite();
    }
  }

  /** With semaphores, Tomcat's blocked writer waits on one that this class can reach. */
  @Override
  public boolean needSemaphores() {
    return true;
  }

  @Override
  protected void doClose() {
    endExchange();
    activity.dropHeaders();
    layer.closed(this);
    super.doClose();
  }

  /**
   * Whether the sweep has shut the input down because the body was too slow. The end of the input
   * is then reported as a timeout.
   */
  private boolean isCutForSlowBody() {
    return cutFor.get() == Violation.SLOW_BODY;
  }

  private int received(int bytes) throws SocketTimeoutException {
    if (bytes < 0 && isCutForSlowBody()) {
      throw Violation.slowBody();
    }
    Exchange current = exchange;
    if (current != null && bytes > 0) {
      current.received(bytes);
    }
    return bytes;
  }
}
