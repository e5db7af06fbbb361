package io.governor.bench.queues;

import io.governor.bench.report.MarkdownTable;
import io.governor.bench.report.Target;
import java.util.List;

/** The end of a command. */
final class Verdicts {
  private Verdicts() {}

  /** Prints the targets, and gives the exit status. */
  static int print(List<Target> targets) {
    var table = new MarkdownTable(List.of("target", "measured", "wanted", "verdict"));
    targets.forEach(t -> table.add(List.of(t.name(), t.measured(), t.wanted(), t.verdict())));
    System.out.println(table);
    return targets.stream().allMatch(Target::met) ? 0 : 1;
  }
}
