package io.governor.bench.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A run's targets, each marked as met or missed. */
public final class Verdicts {
  private final MarkdownTable table;
  private int judged;
  private int met;

  /** The headings are of the first columns, which say what each target is about. */
  public Verdicts(String... subjectHeadings) {
    table = new MarkdownTable(row(subjectHeadings, "target", "measured", "wanted", "verdict"));
  }

  public void add(List<Target> targets, Object... subject) {
    for (Target target : targets) {
      judged++;
      met += target.met() ? 1 : 0;
      table.add(row(subject, target.name(), target.measured(), target.wanted(), target.verdict()));
    }
  }

  public int exitCode() {
    return met == judged ? 0 : 1;
  }

  @Override
  public String toString() {
    return judged == 0 ? "" : table + "\n" + met + " of " + judged + " targets met.\n";
  }

  private static List<String> row(Object[] subject, String... rest) {
    var row = new ArrayList<>(Arrays.stream(subject).map(String::valueOf).toList());
    row.addAll(List.of(rest));
    return row;
  }
}
