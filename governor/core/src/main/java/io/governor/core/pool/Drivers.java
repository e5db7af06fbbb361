package io.governor.core.pool;

import java.sql.DriverManager;

/** Advice on errors that concern the JDBC drivers on the class path. */
public final class Drivers {
  private Drivers() {}

  /**
   * What to do about a URL that no driver takes. A driver also turns down a malformed URL of its
   * own kind, and its package is usually named after that kind.
   */
  public static String adviceOn(String url) {
    String kind = url.replaceFirst("(?s)^jdbc:(\\w+).*", ".$1.");
    return DriverManager.drivers().anyMatch(driver -> driver.getClass().getName().contains(kind))
        ? "its driver is there, so the URL may be malformed"
        : "check the URL, or add its driver's jar, in the launcher with --lib";
  }
}
