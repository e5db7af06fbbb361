package io.governor.server;

import io.governor.runtime.Conf;
import io.governor.server.inspect.OwnPools;
import io.governor.tomcat.budget.Budget;
import io.governor.tomcat.budget.Machine;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "check",
    description = "Validates a conf, and prints the budget with its arithmetic.")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields.
final class CheckCommand implements Callable<Integer> {
  @Spec private CommandSpec command;
  @Mixin private Libraries libraries;
  @Mixin private ContextPath path;
  @Mixin private OwnPools pools;

  @Parameters(paramLabel = "CONF_OR_WAR", description = "A conf file, or a web application.")
  private Path target;

  @Override
  public Integer call() {
    libraries.load();
    Launch launch = path.applyTo(Launch.of(target, pools.sizes()));
    Conf conf = launch.conf();
    launch.check(conf);
    DatabaseCheck.requireDrivers(conf);
    PrintWriter out = command.commandLine().getOut();
    Budget.derive(conf, Machine.current()).lines().forEach(out::println);
    DatabaseCheck.of(conf).forEach(out::println);
    RouteCheck.of(conf, launch.apps()).forEach(out::println);
    out.println(launch.source().file() + " is valid.");
    return 0;
  }
}
