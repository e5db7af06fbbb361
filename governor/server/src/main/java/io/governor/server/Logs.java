package io.governor.server;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.logging.LogManager;
import org.apache.juli.ClassLoaderLogManager;

/** Sets up java.util.logging, through which Tomcat and Governor both write to standard error. */
final class Logs {
  private Logs() {}

  /** One line for each event, unless the operator gives a logging configuration of their own. */
  static void configure() {
    // As under catalina.sh, so that an application that sets up logging changes only its own.
    System.getProperties()
        .putIfAbsent("java.util.logging.manager", ClassLoaderLogManager.class.getName());
    if (System.getProperty("java.util.logging.config.file") == null) {
      try (InputStream defaults = Logs.class.getResourceAsStream("logging.properties")) {
        LogManager.getLogManager().readConfiguration(defaults);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
