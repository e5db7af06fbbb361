package io.governor.bench;

import io.governor.bench.cache.CacheCommand;
import io.governor.bench.cli.CliCommand;
import io.governor.bench.connections.ConnectionsCommand;
import io.governor.bench.cost.CostCommand;
import io.governor.bench.cost.FeaturesCommand;
import io.governor.bench.crash.CrashCommand;
import io.governor.bench.gates.GatesCommand;
import io.governor.bench.limits.DecisionsCommand;
import io.governor.bench.limits.MemoryCommand;
import io.governor.bench.limits.SharedCommand;
import io.governor.bench.load.LoadCommand;
import io.governor.bench.overload.CurveCommand;
import io.governor.bench.overload.OverloadCommand;
import io.governor.bench.overload.SaleDemoCommand;
import io.governor.bench.overload.SurgeDemoCommand;
import io.governor.bench.queues.CheckoutCommand;
import io.governor.bench.queues.QueueCommand;
import io.governor.bench.queues.VendorCommand;
import io.governor.bench.scale.ScaleCommand;
import io.governor.bench.simulation.MillionCommand;
import io.governor.bench.simulation.SimulateCommand;
import io.governor.bench.soak.SoakCommand;
import io.governor.bench.soak.WaitersCommand;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The entry point of {@code bench.jar}. */
@Command(
    name = "bench",
    description = "Measures Governor beside its peers, on loopback.",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    scope = ScopeType.INHERIT,
    subcommands = {
      SurgeDemoCommand.class,
      SaleDemoCommand.class,
      OverloadCommand.class,
      SimulateCommand.class,
      MillionCommand.class,
      CostCommand.class,
      FeaturesCommand.class,
      CliCommand.class,
      CurveCommand.class,
      ConnectionsCommand.class,
      CacheCommand.class,
      GatesCommand.class,
      ScaleCommand.class,
      SoakCommand.class,
      WaitersCommand.class,
      CheckoutCommand.class,
      VendorCommand.class,
      QueueCommand.class,
      CrashCommand.class,
      DecisionsCommand.class,
      MemoryCommand.class,
      SharedCommand.class,
      LoadCommand.class,
    })
public final class Bench {
  private Bench() {}

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Bench())
            .setExecutionExceptionHandler(
                (failure, command, parsed) -> {
                  if (!(failure instanceof IllegalArgumentException)) {
                    throw failure;
                  }
                  command.getErr().println(failure.getMessage());
                  return CommandLine.ExitCode.USAGE;
                })
            .execute(arguments));
  }
}
