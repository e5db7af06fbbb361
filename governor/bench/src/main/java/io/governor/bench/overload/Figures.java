package io.governor.bench.overload;

import static io.governor.bench.report.Target.figure;
import static io.governor.bench.report.Target.percent;
import static java.util.stream.Collectors.joining;

import io.governor.bench.load.Result;
import io.governor.bench.report.MarkdownTable;
import io.governor.bench.report.Target;
import io.governor.bench.server.Contender;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Cells as text: a line while the run goes on, and tables at its end. */
final class Figures {
  private Figures() {}

  /** Each stream's share, rate and p99, the generator's lag, and the targets that were missed. */
  static String line(Scenario scenario, Cell cell) {
    double lagMillis = cell.results().stream().mapToDouble(Result::lagMillis).max().orElseThrow();
    return "%-11s %-16s %s | lag %s%s"
        .formatted(
            scenario,
            cell.contender(),
            streams(cell, " | "),
            figure(lagMillis),
            cell.targets().isEmpty() ? "" : " | " + verdict(cell.targets()));
  }

  /** What became of the requests that were planned in each second, settling included. */
  static String timeline(Cell cell) {
    var text = new StringBuilder("  second");
    for (Result stream : cell.results()) {
      text.append(
          " | %16s served refused late failed    p99".formatted(stream.name() + " offered"));
    }
    for (Duration start : cell.main().timeline().keySet()) {
      text.append("%n  %6s".formatted(start.toSeconds()));
      for (Result stream : cell.results()) {
        Result part = stream.timeline().getOrDefault(start, stream);
        text.append(
            String.format(
                Locale.ROOT,
                " | %16d %6d %7d %4d %6d %6s",
                part.sent(),
                part.served(),
                part.refused(),
                part.late(),
                part.failed(),
                figure(part.p99Millis())));
      }
    }
    return text.append(System.lineSeparator()).toString();
  }

  /** The first table has a row for each server, and real traffic a row for each scenario. */
  static String tables(Map<Contender, Map<Scenario, Cell>> cells) {
    List<Scenario> scenarios =
        cells.values().stream().flatMap(row -> row.keySet().stream()).distinct().sorted().toList();
    List<Scenario> first = scenarios.stream().filter(one -> !one.isRealTraffic()).toList();
    List<Scenario> real = scenarios.stream().filter(Scenario::isRealTraffic).toList();
    return (first.isEmpty() ? "" : firstTable(cells, first) + "\n")
        + (real.isEmpty() ? "" : realTraffic(cells, real) + "\n");
  }

  private static MarkdownTable firstTable(
      Map<Contender, Map<Scenario, Cell>> cells, List<Scenario> columns) {
    var table = new MarkdownTable(row("server", columns.stream(), Figures::heading));
    cells.forEach(
        (contender, row) ->
            table.add(
                row(
                    contender,
                    columns.stream(),
                    scenario -> {
                      Cell cell = row.get(scenario);
                      return cell == null ? "" : headline(scenario, cell);
                    })));
    return table;
  }

  private static MarkdownTable realTraffic(
      Map<Contender, Map<Scenario, Cell>> cells, List<Scenario> rows) {
    var table = new MarkdownTable(row("scenario", cells.keySet().stream(), Contender::toString));
    for (Scenario scenario : rows) {
      table.add(
          row(
              scenario,
              cells.values().stream(),
              column -> {
                Cell cell = column.get(scenario);
                return cell == null ? "" : streams(cell, "; ");
              }));
    }
    return table;
  }

  private static <T> List<String> row(Object title, Stream<T> columns, Function<T, String> text) {
    var row = new ArrayList<>(List.of(title.toString()));
    columns.map(text).forEach(row::add);
    return row;
  }

  private static String streams(Cell cell, String separator) {
    return cell.results().stream()
        .map(
            stream ->
                "%s %s %s/s p99 %s%s"
                    .formatted(
                        stream.name(),
                        percent(stream.share()),
                        figure(stream.servedPerSecond()),
                        figure(stream.p99Millis()),
                        stream.visits() == null ? "" : " (" + stream.visits() + ")"))
        .collect(joining(separator));
  }

  private static String verdict(List<Target> targets) {
    String missed =
        targets.stream()
            .filter(target -> !target.met())
            .map(
                target -> "%s %s (%s)".formatted(target.name(), target.measured(), target.wanted()))
            .collect(joining("; "));
    return missed.isEmpty() ? "MET all " + targets.size() : "MISSED " + missed;
  }

  private static String heading(Scenario scenario) {
    return scenario
        + switch (scenario) {
          case CALM, PRIORITY -> ", share (p99 ms)";
          case BURST, ROOMY, POOLLESS -> ", share";
          case FLOOD -> ", people / served in all";
          case NEIGHBOUR -> ", orders (p99 ms) / pages / reports";
          default -> ", served (p99 ms)";
        };
  }

  private static String headline(Scenario scenario, Cell cell) {
    Result main = cell.main();
    String share = percent(main.share());
    String p99 = main.served() == 0 ? "" : " (" + figure(main.p99Millis()) + ")";
    List<Result> all = cell.results();
    return switch (scenario) {
      case CALM, PRIORITY -> share + p99;
      case BURST, ROOMY, POOLLESS -> share;
      case FLOOD -> share + " / " + figure(cell.servedPerSecond());
      case NEIGHBOUR ->
          String.join(
              " / ",
              share + p99,
              percent(all.get(1).share()),
              figure(all.get(2).servedPerSecond()));
      default -> figure(main.servedPerSecond()) + p99;
    };
  }
}
