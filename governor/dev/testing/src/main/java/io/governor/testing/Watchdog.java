package io.governor.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.List;

/**
 * A shell that cleans up if this JVM ends first. It waits on a pipe that only this JVM holds, so it
 * acts after {@code kill -9} too, when no shutdown hook runs.
 */
final class Watchdog {
  private final Process shell;

  /** The script sees the arguments as {@code $1}, {@code $2} and so on. */
  Watchdog(String script, List<String> arguments) {
    String waitThenAct = "trap '' HUP INT TERM; read -r dismissed || { " + script + "; }";
    var command = new ArrayList<>(List.of("sh", "-c", waitThenAct, "watchdog"));
    command.addAll(arguments);
    try {
      shell =
          new ProcessBuilder(command)
              .redirectErrorStream(true)
              .redirectOutput(Redirect.DISCARD)
              .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Ends the shell without its acting. Safe to call twice. */
  void dismiss() {
    try (OutputStream pipe = shell.getOutputStream()) {
      pipe.write("\n".getBytes(UTF_8));
    } catch (IOException ignored) {
      // The shell has gone already, which is all that was wanted.
    }
  }
}
