package io.governor.acceptance.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URLDecoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import javax.sql.DataSource;

/**
 * Answers every path, and knows nothing of Governor. The query says what to do, in this order:
 *
 * <ul>
 *   <li>{@code count=NAME}: answer how many requests had {@code tag=NAME} or {@code hold=NAME}
 *   <li>{@code release=NAME}: let those with {@code hold=NAME} go on, now and hereafter
 *   <li>{@code async}: do the rest on another thread
 *   <li>{@code stream}: commit an event stream
 *   <li>{@code sql=QUERY}: run it on {@code jdbc/main}; {@code hold} then keeps the connection
 *   <li>{@code hold=NAME}, {@code sleep=MILLIS}, {@code fail}
 * </ul>
 *
 * The answer tells what the application saw, a line for each thing.
 */
@WebServlet(urlPatterns = "/", asyncSupported = true, loadOnStartup = 1)
public final class ProbeServlet extends HttpServlet {
  private static final long serialVersionUID = 1L;

  private final transient Map<String, AtomicInteger> counts = new ConcurrentHashMap<>();
  private final transient Map<String, CompletableFuture<Void>> releases = new ConcurrentHashMap<>();

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    Map<String, String> query = queryOf(request);
    if (query.containsKey("count")) {
      send(response, String.valueOf(counter(query.get("count"))));
    } else if (query.containsKey("release")) {
      release(query.get("release")).complete(null);
    } else if (query.containsKey("async")) {
      AsyncContext async = request.startAsync();
      new Thread(() -> workAndComplete(async, query)).start();
    } else {
      work(request, response, query);
    }
  }

  private void workAndComplete(AsyncContext async, Map<String, String> query) {
    try {
      work(
          (HttpServletRequest) async.getRequest(),
          (HttpServletResponse) async.getResponse(),
          query);
    } catch (IOException | ServletException e) {
      ((HttpServletResponse) async.getResponse()).setStatus(500);
    } finally {
      async.complete();
    }
  }

  private void work(
      HttpServletRequest request, HttpServletResponse response, Map<String, String> query)
      throws IOException, ServletException {
    if (query.containsKey("stream")) {
      response.setContentType("text/event-stream");
      response.flushBuffer();
    }
    try (Connection connection = query.containsKey("sql") ? pool().getConnection() : null) {
      if (connection != null) {
        try (Statement statement = connection.createStatement()) {
          statement.execute(query.get("sql"));
        }
      }
      counter(query.getOrDefault("hold", query.getOrDefault("tag", ""))).incrementAndGet();
      if (query.containsKey("hold")) {
        release(query.get("hold")).orTimeout(60, TimeUnit.SECONDS).join();
      }
      Thread.sleep(Long.parseLong(query.getOrDefault("sleep", "0")));
    } catch (SQLException | NamingException | InterruptedException e) {
      throw new ServletException(e);
    }
    if (query.containsKey("fail")) {
      throw new ServletException("asked to fail");
    }
    send(
        response,
        String.join(
            "\n",
            "uri=" + request.getRequestURI(),
            "url=" + request.getRequestURL(),
            "address=" + request.getRemoteAddr(),
            "secure=" + request.isSecure(),
            "dispatch=" + request.getDispatcherType(),
            "user=" + request.getRemoteUser(),
            "theme=" + getServletContext().getInitParameter("theme"),
            "body=" + new String(request.getInputStream().readAllBytes(), UTF_8)));
  }

  @SuppressWarnings("BanJNDI") // A fixed name in the container's own context.
  private static DataSource pool() throws NamingException {
    return InitialContext.doLookup("java:comp/env/jdbc/main");
  }

  private AtomicInteger counter(String name) {
    return counts.computeIfAbsent(name, absent -> new AtomicInteger());
  }

  private CompletableFuture<Void> release(String name) {
    return releases.computeIfAbsent(name, absent -> new CompletableFuture<>());
  }

  /** Asking the container for parameters would consume a form's body. */
  private static Map<String, String> queryOf(HttpServletRequest request) {
    var query = new HashMap<String, String>();
    for (String pair : String.valueOf(request.getQueryString()).split("&", -1)) {
      String[] parts = pair.split("=", 2);
      query.put(parts[0], parts.length == 2 ? URLDecoder.decode(parts[1], UTF_8) : "");
    }
    return query;
  }

  private static void send(HttpServletResponse response, String text) throws IOException {
    byte[] body = text.getBytes(UTF_8);
    if (!response.isCommitted()) {
      response.setContentType("text/plain;charset=UTF-8");
      response.setContentLength(body.length);
    }
    response.getOutputStream().write(body);
  }
}
