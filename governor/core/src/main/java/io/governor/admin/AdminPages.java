package io.governor.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import io.governor.core.http.Header;
import io.governor.core.http.Json;
import io.governor.core.http.Reply;
import io.governor.core.http.Resources;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the admin port answers, and to whom. */
final class AdminPages implements HttpHandler {
  private static final List<Header> ALWAYS =
      List.of(
          new Header("Cache-Control", "no-store"),
          new Header("X-Content-Type-Options", "nosniff"),
          new Header("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'"));

  private final Monitor monitor;
  private final @Nullable String token;

  AdminPages(Monitor monitor, @Nullable String token) {
    this.monitor = monitor;
    this.token = token;
  }

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      String method = exchange.getRequestMethod();
      Reply reply =
          method.equals("GET") || method.equals("HEAD")
              ? answer(exchange.getRequestURI().getPath(), exchange.getRequestHeaders())
              : text(405, "The admin port is read-only.").with(one("Allow", "GET, HEAD"));
      for (Header header : reply.with(ALWAYS).headers()) {
        exchange.getResponseHeaders().add(header.name(), header.value());
      }
      if (method.equals("HEAD")) {
        exchange.sendResponseHeaders(reply.status(), -1);
      } else {
        exchange.sendResponseHeaders(reply.status(), reply.body().length);
        exchange.getResponseBody().write(reply.body());
      }
    }
  }

  private Reply answer(String path, Headers request) {
    if (path.equals("/live")) {
      return text(200, "live");
    }
    if (path.equals("/ready")) {
      return monitor.isReady() ? text(200, "ready") : text(503, "not ready");
    }
    if (token == null && !AdminAccess.isLoopback(request.getFirst("Host"))) {
      return text(403, "Ask for localhost. To use another name, set admin.token.");
    }
    if (token != null && !AdminAccess.hasToken(token, request.getFirst("Authorization"))) {
      return text(401, "Send admin.token as a bearer token, or as the password.")
          .with(one("WWW-Authenticate", "Basic realm=\"Governor\""));
    }
    return switch (path) {
      case "/metrics" -> ok("text/plain; version=0.0.4; charset=utf-8", metrics());
      case "/status" ->
          ok("application/json", Json.bytes(Status.of(monitor.watch(), Instant.now())));
      case "/history" -> ok("application/json", Json.bytes(monitor.past()));
      case "/" -> file("dashboard.html", "text/html");
      case "/dashboard.css" -> file("dashboard.css", "text/css");
      case "/icon.svg" -> file("icon.svg", "image/svg+xml");
      case "/dashboard.js", "/chart.js", "/layers.js", "/tables.js", "/day.js", "/dom.js" ->
          file(path.substring(1), "text/javascript");
      default -> text(404, "There are /, /status, /history, /metrics, /live and /ready.");
    };
  }

  private byte[] metrics() {
    return PrometheusText.of(Readings.of(monitor.watch())).getBytes(UTF_8);
  }

  private static Reply file(String name, String type) {
    return ok(type + "; charset=utf-8", Resources.read(AdminPages.class, name));
  }

  private static Reply ok(String type, byte[] body) {
    return new Reply(200, one("Content-Type", type), body);
  }

  private static Reply text(int status, String line) {
    return new Reply(
        status, one("Content-Type", "text/plain; charset=utf-8"), (line + "\n").getBytes(UTF_8));
  }

  private static List<Header> one(String name, String value) {
    return List.of(new Header(name, value));
  }
}
