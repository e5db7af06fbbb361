package io.governor.bench.server;

import java.util.List;
import java.util.function.UnaryOperator;

/**
 * All that a server is started with.
 *
 * @param ownPool whether the application hides a pool of its own instead of using the server's
 * @param jpa whether Spring Boot runs the application that is written with JPA
 * @param rules Governor's routes and limits, given the name of the pool's bulkhead; peers ignore it
 * @param confLines are added to the conf, also of a Governor that takes no rules
 * @param jvmOptions come after the default heap of 512 MB, so they can override it
 */
public record Setup(
    Database database,
    int pool,
    boolean ownPool,
    boolean jpa,
    UnaryOperator<String> rules,
    List<String> confLines,
    List<String> jvmOptions) {

  /** The routes of the overload table. */
  public static String standardRules(String bulkhead) {
    return """
        routes = [{ match = "/order", bulkhead = %1$s }, { match = "/report", bulkhead = %1$s }]
        """
        .formatted(bulkhead);
  }

  public static Setup standard(Database database, int pool, List<String> jvmOptions) {
    return new Setup(database, pool, false, false, Setup::standardRules, List.of(), jvmOptions);
  }

  public Setup withRules(UnaryOperator<String> other) {
    return new Setup(database, pool, ownPool, jpa, other, confLines, jvmOptions);
  }

  public Setup withMoreRules(String lines) {
    return withRules(bulkhead -> rules.apply(bulkhead) + "\n" + lines);
  }

  public Setup withConfLines(List<String> lines) {
    return new Setup(database, pool, ownPool, jpa, rules, lines, jvmOptions);
  }

  public Setup withPool(int other) {
    return new Setup(database, other, ownPool, jpa, rules, confLines, jvmOptions);
  }

  public Setup withJpa() {
    return new Setup(database, pool, ownPool, true, rules, confLines, jvmOptions);
  }

  /** The pool is hidden in the application, so there is no bulkhead for a route to name. */
  public Setup withOwnPool() {
    return new Setup(database, pool, true, jpa, bulkhead -> "", confLines, jvmOptions);
  }
}
