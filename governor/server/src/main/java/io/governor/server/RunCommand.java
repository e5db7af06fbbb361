package io.governor.server;

import java.io.PrintWriter;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "run", description = "Serves, and prints the budget of every layer and the URLs.")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields.
final class RunCommand implements Callable<Integer> {
  @Spec private CommandSpec command;
  @Mixin private Libraries libraries;
  @Mixin private ContextPath path;

  @Option(
      names = "--dry-run",
      description = "Counts and logs what would be refused, but lets it through.")
  private boolean dryRun;

  @Parameters(paramLabel = "CONF_OR_WAR", description = "A conf file, or a web application.")
  private Path target;

  @Override
  public Integer call() throws InterruptedException {
    URLClassLoader shared = libraries.load();
    try (Server server = new Server(path.applyTo(Launch.of(target)), shared, dryRun)) {
      server.start();
      var stop = new StopSignal();
      server.open();
      PrintWriter out = command.commandLine().getOut();
      server.summary().forEach(out::println);
      stop.await();
      server.drain();
    }
    return 0;
  }
}
