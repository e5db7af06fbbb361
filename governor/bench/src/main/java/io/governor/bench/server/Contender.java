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
  GOVERNOR(Kind.LAUNCHER, Form.IN_SERVER),
  GOVERNOR_LEARNED(Kind.LAUNCHER, Form.IN_SERVER),
  GOVERNOR_BY_HAND(Kind.LAUNCHER, Form.IN_SERVER),
  FILTER(Kind.TOMCAT, Form.FILTER),
  FILTER_503(Kind.TOMCAT, Form.FILTER),
  BOOT(Kind.BOOT),
  STARTER(Kind.BOOT, Form.IN_SERVER),
  RATE_LIMIT_FILTER(Kind.TOMCAT),
  BUCKET4J_FILTER(Kind.TOMCAT),

  // From here on, each server is as it comes.
  TOMCAT_9(Kind.OWN_TOMCAT_9),
  TOMCAT_10(Kind.OWN_TOMCAT_10),
  TOMCAT_11(Kind.OWN_TOMCAT_11),
  JETTY(Kind.JETTY),
  BOOT_3(Kind.BOOT_3),
  LISTENER_9(Kind.OWN_TOMCAT_9, Form.IN_SERVER),
  LISTENER_10(Kind.OWN_TOMCAT_10, Form.IN_SERVER),
  LISTENER_11(Kind.OWN_TOMCAT_11, Form.IN_SERVER),
  STARTER_3(Kind.BOOT_3, Form.IN_SERVER),
  STARTER_4(Kind.BOOT, Form.IN_SERVER),
  FILTER_TOMCAT_9(Kind.OWN_TOMCAT_9, Form.FILTER),
  FILTER_TOMCAT_10(Kind.OWN_TOMCAT_10, Form.FILTER),
  FILTER_JETTY(Kind.JETTY, Form.FILTER),
  /** The same as {@link #LISTENER_11}, but with rules. */
  LISTENER(Kind.OWN_TOMCAT_11, Form.IN_SERVER);

  /** What runs the application. */
  enum Kind {
    TOMCAT,
    JETTY,
    LAUNCHER,
    BOOT,
    BOOT_3,
    OWN_TOMCAT_9,
    OWN_TOMCAT_10,
    OWN_TOMCAT_11
  }

  /** How Governor gets into it. */
  enum Form {
    NONE,
    IN_SERVER,
    FILTER
  }

  final Kind kind;
  final Form form;

  Contender(Kind kind) {
    this(kind, Form.NONE);
  }

  Contender(Kind kind, Form form) {
    this.kind = kind;
    this.form = form;
  }

  public boolean isGovernor() {
    return form != Form.NONE;
  }

  /**
   * One of the servers that people already run, as it comes. Governor's conf has no rules there.
   */
  public boolean isAsItComes() {
    return compareTo(TOMCAT_9) >= 0;
  }

  boolean takesRules() {
    return isAsItComes() ? this == LISTENER : this != GOVERNOR_LEARNED;
  }

  /** The same server with no limiter. */
  public Contender bare() {
    return switch (kind) {
      case TOMCAT, LAUNCHER -> STOCK;
      case JETTY -> JETTY;
      case BOOT -> BOOT;
      case BOOT_3 -> BOOT_3;
      case OWN_TOMCAT_9 -> TOMCAT_9;
      case OWN_TOMCAT_10 -> TOMCAT_10;
      case OWN_TOMCAT_11 -> TOMCAT_11;
    };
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
