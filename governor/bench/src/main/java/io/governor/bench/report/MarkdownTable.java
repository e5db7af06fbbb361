package io.governor.bench.report;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A table that is ready to paste into the docs. */
public final class MarkdownTable {
  private final List<String> lines = new ArrayList<>();

  public MarkdownTable(List<String> headings) {
    add(headings);
    add(Collections.nCopies(headings.size(), "---"));
  }

  public void add(List<String> cells) {
    lines.add("| " + String.join(" | ", cells) + " |");
  }

  @Override
  public String toString() {
    return String.join("\n", lines) + "\n";
  }
}
