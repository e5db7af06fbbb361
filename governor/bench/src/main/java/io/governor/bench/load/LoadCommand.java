package io.governor.bench.load;

import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The load generator, for a server of one's own. */
@Command(name = "load", description = "Sends open-loop load to a port on 127.0.0.1.")
public final class LoadCommand implements Runnable {
  private static final Pattern STREAM =
      Pattern.compile("([\\w-]+),(?:([A-Z]+) )?(/[!-~]*),(\\d+(?:\\.\\d+)?),(\\d{1,9})");

  @Parameters(index = "0", paramLabel = "PORT")
  private int port;

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "STREAM",
      description = "NAME,[METHOD ]PATH,RATE,CLIENTS, such as people,/order,500,5000.")
  private List<String> streams = List.of();

  @Option(names = "--settle", description = "Seconds of load before counting starts.")
  private int settleSeconds = 3;

  @Option(names = "--seconds", description = "Seconds of load that are counted.")
  private int seconds = 7;

  @Option(names = "--deadline-ms", description = "When a client hangs up.")
  private int deadlineMillis = 1000;

  @Override
  public void run() {
    if (settleSeconds < 0 || seconds < 1 || deadlineMillis < 1) {
      throw new IllegalArgumentException(
          "--seconds and --deadline-ms must be at least 1, and --settle at least 0");
    }
    new LoadGenerator(port)
        .run(Duration.ofSeconds(settleSeconds), streams.stream().map(this::parse).toList())
        .forEach(System.out::println);
  }

  private Traffic parse(String text) {
    Matcher parts = STREAM.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException("'" + text + "' is not NAME,[METHOD ]PATH,RATE,CLIENTS");
    }
    Duration length = Duration.ofSeconds(settleSeconds).plusSeconds(seconds);
    return Traffic.of(parts.group(1), parts.group(3), Double.parseDouble(parts.group(4)), length)
        .withMethod(parts.group(2) == null ? "GET" : parts.group(2))
        .withClients(Integer.parseInt(parts.group(5)))
        .withPatience(Duration.ofMillis(deadlineMillis));
  }
}
