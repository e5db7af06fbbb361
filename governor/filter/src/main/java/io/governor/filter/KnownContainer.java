package io.governor.filter;

import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletRequestWrapper;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.concurrent.Executor;

/**
 * Asks a container what the servlet API does not tell. Its classes are hidden from an application,
 * so each question is a chain of {@link Getters}, from its request or from its executor.
 */
@SuppressWarnings("ImmutableEnumChecker") // Getters only remember what they have looked up.
enum KnownContainer {
  TOMCAT(
      "org.apache.catalina.",
      "request.getPeerAddr()",
      "request.getConnector().getProtocolHandler().getExecutor()",
      "getMaximumPoolSize() or getMaxThreads()",
      "getQueue().size() or getQueueSize()"),
  JETTY(
      "org.eclipse.jetty.",
      "getRequest().getConnectionMetaData().getConnection().getEndPoint().getRemoteSocketAddress()",
      "getRequest().getConnectionMetaData().getConnector().getExecutor()",
      "getMaxAvailableThreads()",
      "getQueueSize()"),
  UNDERTOW(
      "io.undertow.",
      "getExchange().getConnection().getPeerAddress()",
      "getExchange().getConnection().getWorker()",
      "getMXBean().getMaxWorkerPoolSize()",
      "getMXBean().getWorkerQueueSize()");

  private final String packagePrefix;
  private final Getters peer;
  private final Getters executor;
  private final Getters threads;
  private final Getters backlog;

  KnownContainer(
      String packagePrefix, String peer, String executor, String threads, String backlog) {
    this.packagePrefix = packagePrefix;
    this.peer = new Getters(peer);
    this.executor = new Getters(executor);
    this.threads = new Getters(threads);
    this.backlog = new Getters(backlog);
  }

  static Optional<KnownContainer> of(ServletRequest request) {
    for (KnownContainer known : values()) {
      if (known.hasMade(unwrap(request))) {
        return Optional.of(known);
      }
    }
    return Optional.empty();
  }

  boolean hasMade(Object requestOrContext) {
    return requestOrContext.getClass().getName().startsWith(packagePrefix);
  }

  /** The other end of the socket, whatever the container has made of a proxy's headers. */
  Optional<String> peerOf(ServletRequest request) {
    return peer.follow(unwrap(request))
        .map(
            found ->
                found instanceof InetSocketAddress socket
                    ? socket.getAddress().getHostAddress()
                    : found.toString());
  }

  /** The executor that runs the request. */
  Optional<Executor> executorOf(ServletRequest request) {
    return executor
        .follow(unwrap(request))
        .filter(Executor.class::isInstance)
        .map(Executor.class::cast);
  }

  /** How many requests the executor can run at once; zero if it does not tell. */
  int threadsOf(Executor pool) {
    return count(threads, pool);
  }

  /** How many tasks wait for one of the executor's threads. */
  int backlogOf(Executor pool) {
    return count(backlog, pool);
  }

  private static int count(Getters getters, Executor pool) {
    return getters.follow(pool).orElse(null) instanceof Integer count ? count : 0;
  }

  private static ServletRequest unwrap(ServletRequest request) {
    return request instanceof ServletRequestWrapper wrapper
        ? unwrap(wrapper.getRequest())
        : request;
  }
}
