package io.governor.servlet;

import java.util.function.Predicate;

/** What Governor calls a pool that the server has bound in JNDI, alike under every adapter. */
public final class PoolNames {
  private PoolNames() {}

  /** {@code jdbc/shop} is {@code shop}, or {@code shop-2} if that name is taken. */
  public static String free(String jndiName, Predicate<String> isTaken) {
    String plain = jndiName.replaceFirst(".*/", "").replaceAll("[^A-Za-z0-9_-]", "-");
    String name = plain;
    for (int number = 2; isTaken.test(name); number++) {
      name = plain + "-" + number;
    }
    return name;
  }
}
