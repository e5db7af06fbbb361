package io.governor.admin;

import com.sun.net.httpserver.HttpServer;
import io.governor.core.conf.ConfException;
import io.governor.core.conf.Failures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * The admin port. It shares no socket, thread or queue with the application, so it answers in any
 * overload. Whoever opens it closes it.
 */
public final class AdminServer implements AutoCloseable {
  private static final int BACKLOG = 128;

  private final AdminThreads adminThreads = new AdminThreads();
  private final HttpServer server;

  private AdminServer(AdminSettings settings, AdminPages pages) {
    try {
      server = HttpServer.create();
      bind(server, new InetSocketAddress(settings.address(), settings.port()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.setExecutor(adminThreads);
    server.createContext("/", pages);
    server.start();
  }

  /**
   * Opens the port.
   *
   * @throws ConfException if it cannot be bound
   */
  public static AdminServer open(AdminSettings settings, Monitor monitor) {
    var pages = new AdminPages(monitor, settings.token());
    try {
      return CompletableFuture.supplyAsync(
              () -> new AdminServer(settings, pages), AdminServer::runDetached)
          .join();
    } catch (CompletionException e) {
      throw new ConfException(
          settings.origin(),
          "admin.port: cannot open %s: %s; choose another, or write admin.port = off"
              .formatted(settings, Failures.rootMessage(e)));
    }
  }

  public int port() {
    return server.getAddress().getPort();
  }

  /** Where the dashboard is. */
  public String url() {
    InetAddress address = server.getAddress().getAddress();
    String literal = address.getHostAddress();
    String host = address instanceof Inet6Address ? "[" + literal + "]" : literal;
    return "http://" + (address.isAnyLocalAddress() ? "localhost" : host) + ":" + port() + "/";
  }

  @Override
  public void close() {
    server.stop(0);
    adminThreads.close();
  }

  /**
   * The JDK's server starts its timer thread when it is created, so it must be stopped even if it
   * cannot bind.
   */
  private static void bind(HttpServer server, InetSocketAddress address) throws IOException {
    try {
      server.bind(address, BACKLOG);
    } catch (IOException e) {
      server.stop(0);
      throw e;
    }
  }

  /**
   * The JDK's server makes threads that inherit the daemon flag and the class loader of the thread
   * that creates it. They must neither keep the process alive nor pin an application's class
   * loader.
   */
  private static void runDetached(Runnable task) {
    var thread = new Thread(null, task, "governor-admin-start", 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(ClassLoader.getPlatformClassLoader());
    thread.start();
  }
}
