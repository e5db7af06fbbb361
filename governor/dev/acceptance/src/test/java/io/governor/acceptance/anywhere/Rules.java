package io.governor.acceptance.anywhere;

/** The conf that is the same on every server. */
final class Rules {
  /** The burst of the limit {@code counted}. */
  static final int COUNTED = 10;

  static final int MOST_BLOCKED = 4;

  /** A pool of two, where Governor makes it. */
  static final String DATABASE = "databases.main { url = \"jdbc:h2:mem:site\", pool = 2 }";

  static final String CLUSTER =
      """
      cluster { redis = "%s", nodes = 1, timeout = 5s }
      limits.vendor { rate = "1/h", burst = 3, shared = true }
      """;

  static final String FIRST =
      """
      pressure = never
      filter.max-waiting = 4
      clients { trusted-proxies = ["127.0.0.1"], deny = ["192.0.2.66"] }
      bulkheads {
        one   { max = 1, wait = 0s }
        brief { max = 1, queue = 4, wait = 200ms }
        pair  { max = 2, queue = 3, wait = 1min }
        curt  { max = 2, queue = 0 }
        deep  { max = 1, queue = 100, wait = 1min }
      }
      limits {
        counted  { key = "query:who", rate = "1/h", burst = 10 }
        twice    { key = "query:who", rate = "1/h", burst = 2 }
        once     { rate = "1/h" }
        strict   { key = "query:offender", rate = "1/h", ban { after = "2/h", for = 1h } }
        guesses  { key = "form:username", rate = "1/h", burst = 2, count { status = 401, redirect = "/app/login?error" } }
        sessions { key = "json:user.email", rate = "1/h", burst = 2 }
        per-user { key = account, rate = "1/h", burst = 2 }
      }
      gates.sale { captcha = off }
      routes = [
        { match = "GET /app/health", exempt = true }
        { match = "/app/counted/*", limits = [counted] }
        { match = "/app/counted/twice", limits = [twice] }
        { match = "/app/one/*", limits = [counted], bulkhead = one }
        { match = "/app/one/twice", limits = [twice] }
        { match = "/app/one/reviews", fallback { status = 200, file = "no-reviews.json" } }
        { match = "/app/tricks/one/*", limits = [counted], bulkhead = one }
        { match = "/app/tricks/borrow-twice", bulkhead = main, priority = critical }
        { match = "/app/brief", bulkhead = brief }
        { match = "/app/pair", bulkhead = pair }
        { match = "/app/curt", bulkhead = curt }
        { match = "/app/deep", bulkhead = deep }
        { match = "POST /app/login", limits = [guesses] }
        { match = "POST /app/session", limits = [sessions] }
        { match = "/app/strict", limits = [strict] }
        { match = "POST /app/order", limits = [once] }
        { match = "/app/members/*", limits = [per-user] }
        { match = "/app/basket/*", limits = [per-user] }
        { match = "POST /app/buy", gate = sale }
        { match = "GET /app/catalogue", cache.ttl = 1h }
        { match = "GET /app/members/catalogue", cache.ttl = 1h }
        { match = "/app/retired/*", switched-off = true }
        { match = "/app/suggestions", under-pressure = refuse }
        { match = "/app/vendor", limits = [vendor] }
        { match = "/app/mvc/stock", bulkhead = main }
        { match = "/app/mvc/close", exempt = true }
        { match = "/app/mvc/parcel", bulkhead = one }
        { match = "POST /app/mvc/buy", gate = sale }
      ]
      """;

  static final String EDITED =
      FIRST + "pressure = always\nclients.account = \"session:user\"\nbulkheads.one.max = 2\n";

  private Rules() {}
}
