package io.governor.server;

import io.governor.core.conf.ConfException;
import io.governor.server.inspect.ExplainCommand;
import io.governor.server.inspect.ReplayCommand;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;

/** The command line. The exit status is 0 if fine, 1 for a bad conf or start, 2 for bad usage. */
@Command(
    name = "governor",
    description = "Serves web applications under one layered limit, from the socket to the pool.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Main.Version.class,
    subcommands = {RunCommand.class, CheckCommand.class, ExplainCommand.class, ReplayCommand.class})
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    Logs.configure();
    var commandLine =
        new CommandLine(new Main())
            .setExpandAtFiles(false)
            .setExecutionExceptionHandler(
                (failure, line, parsed) -> {
                  if (!(failure instanceof ConfException || failure instanceof StartFailure)) {
                    throw failure;
                  }
                  line.getErr().println(failure.getMessage());
                  return 1;
                });
    System.exit(commandLine.execute(arguments));
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"Governor " + Main.class.getPackage().getImplementationVersion()};
    }
  }
}
