package io.governor.bench.cost;

import io.governor.bench.app.Work;
import io.governor.bench.server.Contender;
import io.governor.bench.server.Database;
import io.governor.bench.server.RunningServer;
import io.governor.bench.server.Setup;
import io.governor.core.conf.Words;
import io.governor.testing.Nginx;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A server doing one kind of work, whose processor time is measured. */
enum Subject {
  STOCK("the smallest servlet on stock Tomcat", Contender.STOCK, ""),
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
      "Governor's refusal, with headers and body",
      Contender.GOVERNOR,
      """
      limits.tight { key = account, rate = "10/h" }
      routes = [{ match = "/page", limits = [tight] }]
      """),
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

  record Started(ProcessorTime time, Runnable stop) {}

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
      return new Started(new ProcessorTime(nginx.port(), nginx::processorTime), nginx::close);
    }
    Setup setup = Setup.standard(Database.H2, 1, jvmOptions).withRules(bulkhead -> rules);
    // Only the catalogue queries. It is far too slow for the load unless the cache answers.
    RunningServer server = RunningServer.start(javaServer, setup, Work.querying(10));
    return new Started(
        new ProcessorTime(server.port(), server.process()::processorTime), server::close);
  }

  String path() {
    return this == CACHE_HIT ? "/catalogue" : "/page";
  }

  boolean refuses() {
    return this != STOCK && this != ADMITTED && this != CACHE_HIT;
  }

  @Override
  public String toString() {
    return Words.of(this);
  }
}
