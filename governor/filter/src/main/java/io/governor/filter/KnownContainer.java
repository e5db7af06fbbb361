package io.governor.filter;

import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletRequestWrapper;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.stream.Stream;

/**
 * Asks a container what the servlet API does not tell. Its classes are hidden from an application,
 * so each question is a chain of {@link Getters}, from its request or from its executor.
 */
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
  private final String peer;
  private final String executor;
  private final String threads;
  private final String backlog;

  KnownContainer(
      String packagePrefix, String peer, String executor, String threads, String backlog) {
    this.packagePrefix = packagePrefix;
    this.peer = peer;
    this.executor = executor;
    this.threads = threads;
    this.backlog = backlog;
  }

  static Optional<KnownContainer> of(ServletRequest request) {
    return Stream.of(values()).filter(known -> known.hasMade(unwrap(request))).findFirst();
  }

  boolean hasMade(Object requestOrContext) {
    return requestOrContext.getClass().getName().startsWith(packagePrefix);
  }

  /** The other end of the socket, whatever the container has made of a proxy's headers. */
  Optional<String> peerOf(ServletRequest request) {
    return Getters.follow(peer, unwrap(request))
        .map(
            found ->
                found instanceof InetSocketAddress socket
                    ? socket.getAddress().getHostAddress()
                    : found.toString());
  }

  /** The executor that runs the request. */
  Optional<Executor> executorOf(ServletRequest request) {
    return Getters.follow(executor, unwrap(request))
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

  private static int count(String getters, Executor pool) {
    return Getters.follow(getters, pool).orElse(null) instanceof Integer count ? count : 0;
  }

  private static ServletRequest unwrap(ServletRequest request) {
    return request instanceof ServletRequestWrapper wrapper
        ? unwrap(wrapper.getRequest())
        : request;
  }
}
