package io.governor.core.visitor;

import static io.governor.core.visitor.LifeTable.STEPS_A_SECOND;
import static io.governor.core.visitor.LifeTable.STEP_NANOS;

import io.governor.core.bulkhead.Crowding;
import io.governor.core.bulkhead.Ticket;
import io.governor.core.learn.Mean;

/**
 * Learns what a visit costs, and foresees what those who are inside will still ask for.
 * Thread-safe.
 *
 * <p>A crowd's first pages may be served with ease, though its later ones will not be. By the time
 * that a queue showed it, too many would be inside. So the forecast also begins a shortage.
 */
final class VisitCost {
  /** A shortage is expected if this many seconds of work will be queued. */
  private static final double TOO_MUCH_SECONDS = 0.3;

  /** Chance hardly ever puts a count this many standard deviations above its mean. */
  private static final int DEVIATIONS = 4;

  /** Chance keeps about this many requests queued at a resource that is just full. */
  private static final int QUEUED_BY_CHANCE = 2;

  /**
   * At least this part of the present queue is expected to stay. Those who have had to wait have
   * more ahead of them than their ages tell, so the table sees a queue drain too soon.
   */
  private static final double STAYING = 0.6;

  /**
   * What is known at one moment.
   *
   * @param cost of a whole visit; zero until something is known
   * @param backlogSeconds the work that a newcomer will find queued, beyond chance
   */
  record Forecast(double cost, double backlogSeconds) {}

  private final Crowding crowding;
  private final LifeTable table = new LifeTable();
  private final LaterPages laterPages = new LaterPages();
  private final StepCounts arrivals = new StepCounts();
  private final Mean requestCost = new Mean();
  private long step;
  private int laterPagesInStep;

  VisitCost(Crowding crowding, long now) {
    this.crowding = crowding;
    step = stepOf(now);
  }

  /** A newcomer has come in calm. It enters when its request starts. */
  synchronized void noteArrival(long now) {
    advance(now);
    arrivals.add();
  }

  synchronized void noteEntry(long now) {
    advance(now);
    table.noteEntry();
  }

  /** A visitor who came that long ago has made a request. */
  synchronized void noteRequest(Ticket ticket, boolean isPage, long ageNanos, long now) {
    advance(now);
    long age = Math.max(0, stepOf(now) - stepOf(now - ageNanos));
    double cost = ticket.visitCost();
    table.noteRequest(age, cost, ticket.usualVisitCost(), isPage);
    requestCost.add(cost);
    laterPagesInStep += isPage && age > 0 ? 1 : 0;
  }

  synchronized Forecast forecast(long now) {
    advance(now);
    double queued = crowding.backlogSeconds();
    double foreseen = table.backlogForNewcomer(queued, crowding.shareOfVisitors());
    return new Forecast(table.cost(), beyondChance(Math.max(STAYING * queued, foreseen)));
  }

  synchronized int entriesInLastSecond(long now) {
    advance(now);
    return table.entriesInLastSecond();
  }

  private void advance(long now) {
    long present = stepOf(now);
    if (step < present) {
      // After the table's oldest age, more steps would change nothing.
      for (step = Math.max(step, present - StepCounts.STEPS); step < present; step++) {
        endStep();
      }
      if (!crowding.isShort(now)) {
        lookForShortage();
      }
    }
  }

  /**
   * A crowd may read one page and leave, as crawlers do. The table would take as long as a whole
   * visit to learn that, so what the young visitors leave out is taken off the older ages too. A
   * step in which nothing was served, or in which visitors had to wait, is no evidence of this.
   */
  private void endStep() {
    boolean evidence = table.entriesInStep() + laterPagesInStep > 0 && !crowding.putsVisitorsOff();
    double expected = table.endStep();
    double part = evidence ? laterPages.compareWithTable(laterPagesInStep, expected) : 1;
    if (part < 1) {
      table.scaleLater(part);
    }
    laterPages.compareWithUsual(laterPagesInStep);
    laterPagesInStep = 0;
    arrivals.endStep();
  }

  /**
   * A busy site's forecast shows a queue now and then by chance, so it counts only if too many have
   * come. A site that has had few visits cannot tell how many that is, and goes by its real queue.
   * But a queue may be a harmless burst's, so it counts only if a crowd goes on.
   */
  private void lookForShortage() {
    boolean goesOn = laterPages.areFarMoreThanUsual();
    double share = crowding.shareOfVisitors();
    int newcomers = crowding.queuedNewcomers();
    double queued = goesOn ? crowding.backlogSeconds() : 0;
    if (haveTooManyCome(share)) {
      queued = table.peakBacklog(queued + (goesOn ? newcomers * table.laterCost() : 0), share);
    }
    if (beyondChance(queued) > TOO_MUCH_SECONDS) {
      crowding.expectShortage(goesOn);
    }
  }

  /** Whether more have come in some recent time than can be served, beyond what chance explains. */
  private boolean haveTooManyCome(double share) {
    double servedInStep = share / table.cost() / STEPS_A_SECOND;
    for (int steps = STEPS_A_SECOND / 2; steps < StepCounts.STEPS; steps *= 2) {
      double served = servedInStep * steps;
      if (arrivals.between(1, 1 + steps) > served + DEVIATIONS * Math.sqrt(served + 1)) {
        return true;
      }
    }
    return false;
  }

  private double beyondChance(double backlogSeconds) {
    return Math.max(0, backlogSeconds - QUEUED_BY_CHANCE * requestCost.value());
  }

  private static long stepOf(long nanos) {
    return Math.floorDiv(nanos, STEP_NANOS);
  }
}
