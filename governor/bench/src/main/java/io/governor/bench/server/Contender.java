package io.governor.bench.server;

import io.governor.core.conf.Words;

/** A server under test. Its {@link #toString} is its name on the command line and in tables. */
public enum Contender {
  STOCK(Kind.TOMCAT),
  SEMAPHORE(Kind.TOMCAT),
  RESILIENCE4J(Kind.TOMCAT),
  RESILIENCE4J_WAIT(Kind.TOMCAT),
  SENTINEL(Kind.TOMCAT),
  GRADIENT2(Kind.TOMCAT),
  VEGAS(Kind.TOMCAT),
  JETTY_QOS(Kind.JETTY),
  BY_HAND(Kind.TOMCAT),
  GOVERNOR(Kind.LAUNCHER),
  GOVERNOR_LEARNED(Kind.LAUNCHER),
  GOVERNOR_BY_HAND(Kind.LAUNCHER),
  FILTER(Kind.FILTER),
  FILTER_503(Kind.FILTER),
  BOOT(Kind.BOOT),
  STARTER(Kind.STARTER),
  RATE_LIMIT_FILTER(Kind.TOMCAT),
  BUCKET4J_FILTER(Kind.TOMCAT);

  enum Kind {
    TOMCAT,
    JETTY,
    LAUNCHER,
    FILTER,
    BOOT,
    STARTER
  }

  final Kind kind;

  Contender(Kind kind) {
    this.kind = kind;
  }

  public boolean isGovernor() {
    return kind != Kind.TOMCAT && kind != Kind.JETTY && kind != Kind.BOOT;
  }

  /** The same server with no limiter. */
  public Contender bare() {
    return kind == Kind.STARTER ? BOOT : STOCK;
  }

  /** These two refuse nearly everything, and are there to time a refusal. */
  public boolean onlyRefuses() {
    return this == RATE_LIMIT_FILTER || this == BUCKET4J_FILTER;
  }

  @Override
  public String toString() {
    return Words.of(this);
  }
}
