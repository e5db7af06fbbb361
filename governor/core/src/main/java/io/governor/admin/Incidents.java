package io.governor.admin;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.governor.admin.HeavyHitters.Share;
import io.governor.admin.Obstacle.CardId;
import io.governor.core.conf.Mode;
import io.governor.core.conf.Words;
import io.governor.core.http.Layer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Gathers each second's diagnosis into incidents, and logs each as it ends. Not thread-safe.
 *
 * <p>Every site refuses a stray request now and then. So an obstacle has an incident only for as
 * long as it loses ten requests in each half minute, or is a database that is out of reach.
 */
final class Incidents {
  static final int MOST_KEPT = 200;

  private static final int FEWEST_LOST = 10;
  private static final long QUIET_NANOS = SECONDS.toNanos(30);
  private static final int MOST_NAMED = 3;
  private static final double LEAST_NAMED_SHARE = 0.05;

  /** The refusing layer tells a full pool from a failing one, which share a card. */
  private record Key(CardId cardId, Layer refusing, Mode mode) {}

  /** Bounded by the conf's rules and resources. */
  private final Map<Key, Episode> open = new HashMap<>();

  private final List<Incident> ended = new ArrayList<>();
  private final Consumer<String> log;

  Incidents(Consumer<String> log) {
    this.log = log;
  }

  /** Call this once a second, with what was counted in that second. */
  void add(Instant time, Totals second, Snapshot now, Diagnosis diagnosis) {
    long nanos = now.totals().nanos();
    second
        .impacts()
        .forEach(
            (cause, impact) -> {
              if (impact.lost() + impact.wouldRefuse() > 0) {
                Obstacle obstacle = diagnosis.obstacleOf(cause);
                Episode episode = episodeOf(obstacle, cause.layer(), cause.mode(), time, nanos);
                episode.add(impact, nanos);
                episode.note(obstacle, diagnosis, time);
                now.meters().moveSample(cause, episode.sample);
              }
            });
    for (Obstacle outage : diagnosis.outages().toList()) {
      Episode episode = episodeOf(outage, Layer.POOL, Mode.ENFORCE, time, nanos);
      episode.prolong(nanos);
      episode.note(outage, diagnosis, time);
    }
    endIf(episode -> nanos - episode.prolongedAt >= QUIET_NANOS);
  }

  /** Ends the ongoing incidents, because the process stops. */
  void endAll() {
    endIf(episode -> true);
  }

  List<Incident> latestFirst() {
    Stream<Incident> ongoing =
        open.values().stream().filter(e -> e.isIncident).map(e -> e.asIncident(false));
    return Stream.concat(ongoing, ended.stream())
        .sorted(comparing(Incident::over).thenComparing(comparing(Incident::from).reversed()))
        .toList();
  }

  private Episode episodeOf(
      Obstacle obstacle, Layer refusing, Mode mode, Instant time, long nanos) {
    return open.computeIfAbsent(
        new Key(obstacle.cardId(), refusing, mode),
        key -> new Episode(obstacle, mode, time, nanos));
  }

  private void endIf(Predicate<Episode> isOver) {
    open.values().stream().filter(isOver).forEach(this::end);
    open.values().removeIf(isOver);
  }

  /**
   * A full list drops the smallest incident of its older half, so that small ones do not push out a
   * large one.
   */
  private void end(Episode episode) {
    if (episode.isIncident) {
      if (ended.size() == MOST_KEPT) {
        ended.remove(
            Collections.min(ended.subList(0, MOST_KEPT / 2), comparingLong(Incident::lost)));
      }
      Incident incident = episode.asIncident(true);
      ended.add(incident);
      log.accept(incident.describe());
    }
  }

  /** The requests that one obstacle has lost. They become an incident once there are enough. */
  private static final class Episode {
    final Meters.Sample sample = new Meters.Sample();
    boolean isIncident;
    long prolongedAt;

    private final Mode mode;
    private final Instant from;
    private Instant until;
    private Impact impact = Impact.NONE;
    private long lostWhenProlonged;
    private long worstLoss = -1;
    private Obstacle atWorst;
    private String sentence = "";

    Episode(Obstacle obstacle, Mode mode, Instant time, long nanos) {
      this.mode = mode;
      atWorst = obstacle;
      from = time.minusSeconds(1); // The time is the end of its first second.
      until = time;
      prolongedAt = nanos;
    }

    void add(Impact more, long nanos) {
      impact = impact.plus(more);
      if (lossOf(impact) - lostWhenProlonged >= FEWEST_LOST) {
        prolong(nanos);
      }
    }

    void prolong(long nanos) {
      isIncident = true;
      prolongedAt = nanos;
      lostWhenProlonged = lossOf(impact);
    }

    /**
     * Notes that the obstacle is still there, and keeps the sentence of its worst moment. An outage
     * is always the worst.
     */
    void note(Obstacle obstacle, Diagnosis diagnosis, Instant time) {
      until = time;
      long loss =
          diagnosis.isOutage(obstacle)
              ? Long.MAX_VALUE
              : lossOf(diagnosis.impactAt(obstacle.cardId()));
      if (loss > worstLoss) {
        worstLoss = loss;
        atWorst = obstacle;
        sentence = diagnosis.sentenceOf(obstacle);
      }
    }

    Incident asIncident(boolean over) {
      long refused = impact.refused() + impact.wouldRefuse();
      return new Incident(
          from.truncatedTo(ChronoUnit.SECONDS).toString(),
          until.truncatedTo(ChronoUnit.SECONDS).toString(),
          over,
          atWorst.name(),
          Words.of(mode),
          refused,
          impact.abandoned(),
          sizeable(sample.routes()),
          sizeable(sample.clients()).stream().filter(c -> isRepeated(c, refused)).toList(),
          sentence,
          atWorst.place());
    }

    private long lossOf(Impact some) {
      return mode == Mode.ENFORCE ? some.lost() : some.wouldRefuse();
    }

    /**
     * In a small incident, a single refusal is a sizeable share too, but does not single out a
     * client.
     */
    private static boolean isRepeated(Share client, long refused) {
      return Math.round(client.share() * (double) refused) > 1;
    }

    private static List<Share> sizeable(HeavyHitters keys) {
      return keys.top(MOST_NAMED).stream().filter(key -> key.share() >= LEAST_NAMED_SHARE).toList();
    }
  }
}
