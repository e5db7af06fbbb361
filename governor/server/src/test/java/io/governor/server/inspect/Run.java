package io.governor.server.inspect;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.stream.Stream;
import picocli.CommandLine;

/** A command that has run in this process, with all that it printed. */
record Run(int status, String output) {
  static Run of(Object command, Object... arguments) {
    var output = new StringWriter();
    var writer = new PrintWriter(output, true);
    int status =
        new CommandLine(command)
            .setOut(writer)
            .setErr(writer)
            .execute(Stream.of(arguments).map(Object::toString).toArray(String[]::new));
    return new Run(status, output.toString());
  }
}
