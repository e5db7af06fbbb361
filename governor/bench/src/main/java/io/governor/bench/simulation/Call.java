package io.governor.bench.simulation;

import java.util.function.Consumer;

/** One request, from its sending to its answer. */
final class Call {
  enum Result {
    SERVED,
    REFUSED,
    FAILED
  }

  final Source.Ask ask;
  final String address;
  final double deadline;
  final Consumer<Result> answer;

  /** The machine's progress when its computing began, or NaN before that. */
  double computeStart = Double.NaN;

  long allocatedBytes;

  Call(Source.Ask ask, String address, double deadline, Consumer<Result> answer) {
    this.ask = ask;
    this.address = address;
    this.deadline = deadline;
    this.answer = answer;
  }
}
