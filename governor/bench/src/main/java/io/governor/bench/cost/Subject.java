package io.governor.bench.cost;

import static java.util.function.UnaryOperator.identity;

import io.governor.bench.app.Work;
import io.governor.bench.load.Traffic;
import io.governor.bench.server.Contender;
import io.governor.bench.server.Database;
import io.governor.bench.server.RunningServer;
import io.governor.bench.server.Setup;
import io.governor.core.conf.Words;
import io.governor.testing.Nginx;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A server doing one kind of work, whose processor time is measured. */
enum Subject {
  STOCK("the smallest servlet on stock Tomcat", Contender.STOCK, ""),
  EXEMPT(
      "Governor's connector alone, on an exempt route",
      Contender.GOVERNOR,
      "routes = [{ match = \"/page\", exempt = true }]"),
  ADMITTED(
      "Governor, through a limit and a bulkhead",
      Contender.GOVERNOR,
      """
      limits.roomy { key = account, rate = "100000/s" }
      bulkheads.pages.max = 100
      routes = [{ match = "/page", limits = [roomy], bulkhead = pages }]
      """),
  CACHE_HIT(
      "Governor, from its cache",
      Contender.GOVERNOR,
      "routes = [{ match = \"GET /catalogue\", cache.ttl = 1h }]"),
  REFUSED(
      "a limit's refusal, with headers and body",
      Contender.GOVERNOR,
      """
      limits.tight { key = account, rate = "10/h" }
      routes = [{ match = "/page", limits = [tight] }]
      """),
  OVERLOADED(
      "a full bulkhead's refusal",
      Contender.GOVERNOR,
      """
      bulkheads.pages { max = 1, wait = 0s }
      routes = [{ match = "/page", bulkhead = pages }]
      """),
  POLL("a waiter's poll, with its page", Contender.GOVERNOR, Browsers.ONE_SEAT),
  BUCKET4J("a Bucket4j filter's refusal, empty", Contender.BUCKET4J_FILTER, ""),
  RATE_LIMIT_FILTER("Tomcat's RateLimitFilter's refusal", Contender.RATE_LIMIT_FILTER, ""),
  NGINX(
      "nginx's refusal",
      null,
      """
      limit_req_zone $http_x_user zone=tight:10m rate=1r/m;
      limit_req_status 429;
      limit_req_log_level info;
      keepalive_requests 1000000000;
      server { listen 127.0.0.1:%s backlog=4096; location / { limit_req zone=tight; empty_gif; } }
      """);

  /** The operator turns a plain stream into the one that this server is timed with. */
  record Started(ProcessorTime time, UnaryOperator<Traffic> clients, Runnable stop) {}

  final String description;
  private final @Nullable Contender javaServer;
  private final String rules;

  Subject(String description, @Nullable Contender javaServer, String rules) {
    this.description = description;
    this.javaServer = javaServer;
    this.rules = rules;
  }

  Started start(List<String> jvmOptions) {
    if (javaServer == null) {
      Nginx nginx = Nginx.create(port -> rules.formatted(port));
      return new Started(
          new ProcessorTime(nginx.port(), nginx::processorTime), identity(), nginx::close);
    }
    Setup setup = Setup.standard(Database.H2, 1, jvmOptions).withRules(bulkhead -> rules);
    // Only the catalogue queries. It is far too slow for the load unless the cache answers.
    RunningServer server = RunningServer.start(javaServer, setup, Work.querying(10));
    try {
      return new Started(
          ProcessorTime.of(server),
          this == POLL ? Browsers.inLine(server.port(), path()) : identity(),
          server::close);
    } catch (RuntimeException e) {
      server.close();
      throw e;
    }
  }

  String path() {
    return switch (this) {
      case CACHE_HIT -> "/catalogue";
      case OVERLOADED -> "/page?sleep=100";
      default -> "/page";
    };
  }

  boolean refuses() {
    return compareTo(REFUSED) >= 0;
  }

  @Override
  public String toString() {
    return Words.of(this);
  }
}
