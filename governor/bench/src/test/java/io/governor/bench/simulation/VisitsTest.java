package io.governor.bench.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.bench.load.Visit.Manner;
import io.governor.bench.load.VisitFigures;
import io.governor.bench.simulation.Source.Ask;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The bench's scenarios of visits on a virtual clock, with no routes. */
class VisitsTest {
  private static final double ONSET = 6;
  private static final double SETTLED = ONSET + 3;
  private static final double END = SETTLED + 7;

  private Workload workload;
  private Visitors.Steps steps;

  @ParameterizedTest
  @CsvSource({"10 10 10 10 10", "2 4 30 4 10", "30 5 5 5 5"})
  void journeysAreCompletedAtCapacity(String millis) {
    site(20, millis, 200);
    crowd(Manner.HASTY, 1200, END);
    VisitFigures figures = run().crowds.get(1).figuresFrom(SETTLED);

    assertThat(figures.completed() / (END - SETTLED)).isGreaterThan(0.88 * 400);
    assertThat(figures.bumped()).isLessThan(0.01);
  }

  @ParameterizedTest
  @CsvSource({"20 20 20 20 20, 40, 0.01", "20 20 20 20 20, 0.01, 0.01", "2 4 60 4 30, 40, 0.02"})
  void aSaleServesEverybodyInOrder(String millis, double calm, double mostBumped) {
    site(8, millis, calm);
    crowd(Manner.HASTY.persisting(120), 320, ONSET + 10);
    VisitFigures figures = run().crowds.get(1).figuresFrom(0);

    assertThat(figures.completed()).isEqualTo(figures.visits());
    assertThat(figures.bumped()).isLessThan(mostBumped);
    assertThat(figures.outOfOrder()).isLessThan(0.02);
    assertThat(figures.longestEntrySeconds()).isLessThan(36);
  }

  /** Too many are in before anybody has reached the costly page, which is a known limit. */
  @Test
  void aSaleAtASiteThatHasHadNoVisitsBumpsOnlyAtItsOnset() {
    site(8, "2 4 60 4 30", 0.01);
    crowd(Manner.HASTY.persisting(120), 320, ONSET + 10);
    Visitors crowd = run().crowds.get(1);

    assertThat(crowd.figuresFrom(0).bumped()).isLessThan(0.07);
    assertThat(crowd.figuresFrom(SETTLED).bumped()).isLessThan(0.01);
  }

  @Test
  void visitorsWhoseBrowsersWaitAreNotBumpedEvenThere() {
    site(8, "2 4 60 4 30", 0.01);
    workload.crowds.add(
        new Visitors.Crowd(steps, r -> Manner.HASTY.persisting(120), 800, ONSET, ONSET + 3, 30));

    assertThat(run().crowds.get(1).figuresFrom(0).bumped()).isZero();
  }

  @ParameterizedTest
  @ValueSource(longs = {113, 147, 154, 166})
  void longVisitsOfUnequalCostFillThePoolAndAreNotBumped(long seed) {
    workload = VisitGenerator.draw(seed);
    Run run = run();

    for (Property property : List.of(Property.KEEPS_VISITORS_IN, Property.FILLS_UP_WITH_VISITORS)) {
      assertThat(property.score(workload, run, Peers.on(workload))).isGreaterThan(property.bound);
    }
  }

  @Test
  void aCrowdThatReadsOneCheapPageAndLeavesIsNotHeld() {
    site(8, "2 4 60 4 30", 40);
    crowd(Manner.HASTY, 40, END);
    crowd(new Manner(1, 0, 0, true), 300, END);
    VisitFigures readers = run().crowds.get(2).figuresFrom(0);

    assertThat(readers.completed()).isEqualTo(readers.visits());
  }

  @Test
  void aStallBeginsNoLine() {
    site(20, "10 10 10 10 10", 250);
    workload.crowds.add(new Visitors.Crowd(steps, r -> Manner.HASTY, 250, ONSET, END, 5));
    workload.stallFrom = SETTLED;
    workload.stallUntil = SETTLED + 2.5;
    VisitFigures figures = run().crowds.get(1).figuresFrom(0);

    assertThat(figures.completed()).isEqualTo(figures.visits());
  }

  @Test
  void crawlersAloneFillASlowSite() {
    site(4, "400", 0.01);
    workload.crowds.clear();
    crowd(Manner.CRAWLER, 50, 40);

    assertThat(run().crowds.get(0).useBetween(20, 40)).isGreaterThan(0.9);
  }

  @Test
  void aModestPageThatWasSlowForAMomentIsServedThoughItsClientsKeepNoCookies() {
    site(20, "10 10 10 10 10", 100);
    workload.asBrowsers = true;
    Source feed =
        workload
            .add(
                "feed",
                (at, r) ->
                    Ask.get("/feed", Work.ofQuery(at > ONSET - 2 && at < ONSET + 1 ? 0.3 : 0.02)))
            .perSecond(100);
    crowd(Manner.HASTY.persisting(120), 1200, END);

    assertThat(Run.servedShare(run().between(END - 3, END).filter(one -> one.source() == feed)))
        .isGreaterThan(0.99);
  }

  @Test
  void theLineMovesThoughAllGiveUpAfterTheSameTime() {
    site(8, "20 20 20 20 20", 40);
    crowd(Manner.HASTY.persisting(10), 320, 60);

    assertThat(run().crowds.get(1).useBetween(40, 60)).isGreaterThan(0.8);
  }

  @Test
  void peopleGetPastASwarm() {
    site(20, "10 10 10 10 10", 100);
    crowd(Manner.HASTY.persisting(30), 100, END);
    crowd(Manner.CRAWLER, 6000, END);
    Run run = run();
    VisitFigures people = run.crowds.get(1).figuresFrom(SETTLED);
    double used = run.crowds.stream().mapToDouble(crowd -> crowd.useBetween(SETTLED, END)).sum();

    assertThat(people.bumped()).isLessThan(0.01);
    assertThat(people.p99EntrySeconds()).isLessThan(3);
    assertThat(used).isGreaterThan(0.9);
  }

  @Test
  void aSlowMomentAtTheOnsetIsSoonForgotten() {
    site(20, "10 10 10 10 10", 100);
    steps =
        (step, at, r) ->
            Ask.get("/page-a", Work.ofQuery(at > ONSET && at < ONSET + 1.5 ? 0.06 : 0.01));
    crowd(Manner.HASTY.persisting(120), 1200, END);

    assertThat(run().crowds.get(1).useBetween(SETTLED + 1, END)).isGreaterThan(0.9);
  }

  @Test
  void otherRequestsKeepTheirShareOfCalmTimes() {
    site(20, "10 10 10 10 10", 50);
    Source api =
        workload.add("api", (at, r) -> Ask.get("/api", Work.ofQuery(0.01))).perSecond(1200);
    crowd(Manner.HASTY.persisting(120), 1200, END);
    Run run = run();

    assertThat(Run.servedShare(run.between(SETTLED, END).filter(one -> one.source() == api)))
        .isGreaterThan(0.99);
    assertThat(run.crowds.get(1).useBetween(SETTLED + 2, END)).isGreaterThan(0.3);
  }

  @Test
  void theLineMovesThoughOtherRequestsFloodThePool() {
    site(20, "10 10 10 10 10", 50);
    workload
        .add("api", (at, r) -> Ask.get("/api", Work.ofQuery(0.01)))
        .perSecond(8000)
        .between(ONSET, END);
    crowd(Manner.HASTY.persisting(120), 1200, END);
    Visitors crowd = run().crowds.get(1);

    // On about half of all seeds, the line's first rate is too high for two seconds.
    assertThat(crowd.useBetween(END - 2, END)).isBetween(0.3, 0.65);
    assertThat(crowd.figuresFrom(0).bumped()).isLessThan(0.01);
  }

  @Test
  void aPoolThatGovernorCannotSeeIsSharedByVisits() {
    site(20, "10 10 10 10 10", 200);
    workload.hiddenPool = true;
    crowd(Manner.HASTY.persisting(120), 1200, END);
    Visitors crowd = run().crowds.get(1);

    assertThat(crowd.useBetween(SETTLED, END + 10)).isGreaterThan(0.8);
    assertThat(crowd.figuresFrom(0).bumped()).isLessThan(0.01);
  }

  /** A site whose visits make queries of these lengths, at a calm rate until the onset. */
  private void site(int pool, String millis, double calmPerSecond) {
    workload = new Workload(7, pool, END);
    String[] each = millis.split(" ", -1);
    steps =
        (step, at, random) ->
            Ask.get(
                "/page-" + (char) ('a' + millis.indexOf(each[step])),
                Work.ofQuery(Integer.parseInt(each[step]) * random.nextDouble(0.00098, 0.00102)));
    workload.crowds.add(new Visitors.Crowd(steps, r -> Manner.HASTY, calmPerSecond, 0, ONSET, 1));
  }

  private void crowd(Manner manner, double perSecond, double until) {
    workload.crowds.add(new Visitors.Crowd(steps, r -> manner, perSecond, ONSET, until, 1));
  }

  private Run run() {
    return Run.of(workload, GovernedServer::new);
  }
}
