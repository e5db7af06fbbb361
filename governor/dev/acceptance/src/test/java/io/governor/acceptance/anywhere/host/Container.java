package io.governor.acceptance.anywhere.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A servlet container with no Governor of its own, in a process of its own. A second port takes
 * orders: {@code /deploy/NAME?WAR}, {@code /undeploy/NAME} and {@code /remains/NAME}.
 */
public abstract class Container {
  /** The threads that a container and the JDK make as they please. */
  private static final String SERVERS_THREADS =
      "(http-nio|Catalina|qtp|Scheduler-|Session-|ForkJoinPool).*";

  /** Few, so that a test can keep them all busy. */
  public static final int THREADS = 24;

  private record Trace(Set<Thread> threadsBefore, WeakReference<ClassLoader> loader) {}

  private final Map<String, Trace> traces = new HashMap<>();

  /** Returns the application's class loader, which is null if it failed to start. */
  abstract ClassLoader deploy(String path, String war) throws Exception;

  abstract void undeploy(String path) throws Exception;

  final void takeOrders(int port) throws IOException, SQLException {
    // DriverManager looks for drivers once, and H2 pins the class loader of its first caller.
    DriverManager.getConnection("jdbc:h2:mem:").close();
    var orders =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
    orders.createContext("/", this::obey);
    orders.start();
  }

  private void obey(HttpExchange exchange) throws IOException {
    String[] order = exchange.getRequestURI().getPath().split("/", -1);
    String answer;
    try {
      answer = obey(order[1], "/" + order[2], exchange.getRequestURI().getQuery());
    } catch (Exception e) {
      answer = e.toString();
    }
    try (exchange) {
      exchange.sendResponseHeaders(200, 0);
      exchange.getResponseBody().write(answer.getBytes(UTF_8));
    }
  }

  private String obey(String verb, String path, String war) throws Exception {
    if (verb.equals("deploy")) {
      Set<Thread> before = Thread.getAllStackTraces().keySet();
      ClassLoader loader = deploy(path, war);
      traces.put(path, new Trace(before, new WeakReference<>(loader)));
      return loader == null ? "failed" : "started";
    }
    if (verb.equals("undeploy")) {
      undeploy(path);
      return "stopped";
    }
    return remainsOf(traces.get(path));
  }

  /** The threads that have come since, and the class loader unless it can be collected. */
  private static String remainsOf(Trace trace) {
    System.gc();
    return Thread.getAllStackTraces().keySet().stream()
            .filter(thread -> !trace.threadsBefore().contains(thread))
            .map(Thread::getName)
            .filter(name -> !name.matches(SERVERS_THREADS))
            .collect(Collectors.joining("\n"))
        + (trace.loader().get() == null ? "" : "\nthe class loader");
  }
}
