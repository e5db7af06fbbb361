package io.governor.bench.overload;

import io.governor.bench.app.Work;
import io.governor.bench.load.Traffic;
import io.governor.bench.server.Contender;
import io.governor.bench.server.Setup;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;

/** What a server is put through, and what Governor should make of it. Each setter returns this. */
final class Plan {
  final List<Traffic> streams;

  /** How the application's orders work while it warms up, and again while it recovers. */
  Work calmWork;

  /** How they work during the scenario. */
  Work work;

  Duration warm;

  /** The part of the streams that is not counted. */
  Duration settle;

  /** How long the table is locked, from a second after counting starts. */
  Duration stall = Duration.ZERO;

  List<Goal> goals = List.of();

  private List<Traffic> calm;
  private UnaryOperator<Setup> setup = UnaryOperator.identity();
  private String byHand = "";

  private Plan(Sizes sizes, List<Traffic> streams) {
    this.streams = streams;
    calm = List.of(sizes.orders(Sizes.CALM));
    calmWork = sizes.work();
    work = sizes.work();
    warm = sizes.warm();
    settle = sizes.settle();
  }

  /** These streams, after calm orders. */
  static Plan of(Sizes sizes, Traffic... streams) {
    return new Plan(sizes, List.of(streams));
  }

  /** Calm traffic of its own. A stream has the clients of the scenario's stream in its place. */
  Plan after(Traffic... calmStreams) {
    calm = List.of(calmStreams);
    return this;
  }

  /** The application works like this from its start. */
  Plan always(Work other) {
    calmWork = other;
    return suddenly(other);
  }

  /** The application starts to work like this when the scenario begins. */
  Plan suddenly(Work other) {
    work = other;
    return this;
  }

  Plan countedFromTheStart() {
    settle = Duration.ZERO;
    return this;
  }

  Plan cold() {
    warm = Duration.ZERO;
    return countedFromTheStart();
  }

  Plan stalledFor(Duration length) {
    stall = length;
    return this;
  }

  Plan on(UnaryOperator<Setup> changedSetup) {
    setup = changedSetup;
    return this;
  }

  /** The conf that an operator would write who knew of this one fault. */
  Plan byHand(String rules) {
    byHand = rules;
    return this;
  }

  Plan expecting(Goal... wanted) {
    goals = List.of(wanted);
    return this;
  }

  boolean hasConfByHand() {
    return !byHand.isEmpty();
  }

  Setup setupFor(Contender contender, Setup standard) {
    Setup changed = setup.apply(standard);
    return contender == Contender.GOVERNOR_BY_HAND ? changed.withMoreRules(byHand) : changed;
  }

  Duration length() {
    return streams.get(0).stop();
  }

  List<Traffic> calm(Duration length) {
    return calm.stream().map(stream -> stream.stoppingAt(length)).toList();
  }
}
