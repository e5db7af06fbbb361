package io.governor.admin;

import static java.util.Comparator.comparingLong;

import io.governor.admin.Obstacle.CardId;
import io.governor.core.admission.Gauge;
import io.governor.core.bulkhead.CapacityStatus.BulkheadStatus;
import io.governor.core.bulkhead.CapacityStatus.ResourceStatus;
import io.governor.core.bulkhead.ResourceKind;
import io.governor.core.bulkhead.Shortage;
import io.governor.core.conf.Mode;
import io.governor.core.http.Layer;
import io.governor.core.limit.LimitRule;
import io.governor.core.pool.Pool;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Traces every refusal, delay and abandoned request to its obstacle, and tells which obstacle is
 * the bottleneck. The sentence, the cards, the tables and the log are all written from this.
 */
final class Diagnosis {
  enum Tone {
    CALM,
    BUSY,
    DRY_RUN,
    REFUSING,
    DOWN
  }

  record Finding(Tone tone, String sentence, @Nullable Obstacle bottleneck) {}

  final ConfLines lines;

  private final Snapshot now;
  private final Sentences sentences;
  private final Map<CardId, Obstacle> obstacles = new LinkedHashMap<>();
  private final Map<List<Object>, Obstacle> byResource = new HashMap<>();
  private final Map<CardId, Impact> impacts = new LinkedHashMap<>();

  Diagnosis(Snapshot now) {
    this.now = now;
    lines = new ConfLines(now.system(), now.enforcement().policy());
    sentences = new Sentences(now);
    now.present().impacts().forEach(this::trace);
  }

  /** The obstacle behind a cause. For a bulkhead's refusal, that is the resource that was short. */
  Obstacle obstacleOf(Cause cause) {
    String rule = cause.rule();
    Pool pool = now.enforcement().pools().get(rule);
    if (cause.layer() == Layer.POOL && pool != null && pool.outage() != null) {
      return Obstacle.ofOutage(rule, lines);
    }
    if (now.isRedisDown() && dependsOnRedis(cause)) {
      return Obstacle.ofRuleWithoutRedis(cause, lines);
    }
    return cause.detail() instanceof Shortage shortage
        ? obstacleOf(shortage, rule)
        : Obstacle.ofRule(cause, lines);
  }

  /** The sentence that the obstacle would get as the bottleneck. */
  String sentenceOf(Obstacle obstacle) {
    return isOutage(obstacle) ? sentences.ofOutage(obstacle) : findingOf(obstacle).sentence();
  }

  boolean isOutage(Obstacle obstacle) {
    return outages().anyMatch(obstacle::equals);
  }

  /** One obstacle for each database that is out of reach, and one for Redis if it is. */
  Stream<Obstacle> outages() {
    return Stream.concat(databaseOutages(), redisOutage());
  }

  /**
   * The obstacles that have held requests back in the last few seconds, or would have outside a dry
   * run.
   */
  Collection<Obstacle> obstacles() {
    return obstacles.values();
  }

  Impact impactAt(CardId cardId) {
    return impacts.getOrDefault(cardId, Impact.NONE);
  }

  /**
   * Finds the most serious problem. A lack of capacity comes before the rules, however many
   * requests they refuse, since a rule that refuses is working as intended.
   */
  Finding finding() {
    return outage(databaseOutages(), Tone.DOWN)
        .or(this::waitingRoom)
        .or(this::overload)
        .or(() -> worst(obstacles().stream().filter(Diagnosis::isCapacity), Impact::lost))
        .or(() -> worst(obstacles().stream(), Impact::affected))
        .or(() -> outage(redisOutage(), Tone.BUSY))
        .or(this::overloadInDryRun)
        .or(this::fullServer)
        .or(this::waiting)
        .or(() -> worst(obstacles().stream(), Impact::wouldRefuse))
        .orElseGet(this::withoutBottleneck);
  }

  private void trace(Cause cause, Impact impact) {
    Obstacle obstacle = obstacleOf(cause);
    obstacles.putIfAbsent(obstacle.cardId(), obstacle);
    impacts.merge(obstacle.cardId(), impact, Impact::plus);
  }

  /**
   * Gives each resource one obstacle. A resource may be full at one moment and keep a part for
   * quicker requests at the next. The shortage that most requests met is traced first, and words
   * the obstacle.
   */
  private Obstacle obstacleOf(Shortage shortage, String heldBulkhead) {
    return byResource.computeIfAbsent(
        List.of(
            shortage.kind(),
            shortage.kind() == ResourceKind.CONTENTION ? heldBulkhead : shortage.name()),
        resource ->
            Obstacle.ofShortage(shortage, heldBulkhead, statusOf(shortage, heldBulkhead), lines));
  }

  /**
   * Each path template has its own contention resource, so several may match. The worst one counts.
   */
  private @Nullable ResourceStatus statusOf(Shortage shortage, String heldBulkhead) {
    return now.capacity().resources().stream()
        .filter(status -> status.kind() == shortage.kind() && status.name().equals(shortage.name()))
        .filter(
            status ->
                status.kind() != ResourceKind.CONTENTION
                    || (status.heaviest() != null
                        && status.heaviest().bulkhead().equals(heldBulkhead)))
        .max(Shortages.BY_IMPACT)
        .orElse(null);
  }

  private Optional<Obstacle> shortageOf(String bulkhead) {
    return now.shortages().of(bulkhead).map(last -> obstacleOf(last, bulkhead));
  }

  private Stream<Obstacle> databaseOutages() {
    return now.enforcement().pools().values().stream()
        .filter(pool -> pool.outage() != null)
        .map(pool -> Obstacle.ofOutage(pool.rule().name(), lines));
  }

  private Stream<Obstacle> redisOutage() {
    return now.isRedisDown() ? Stream.of(Obstacle.ofRedisOutage(lines)) : Stream.empty();
  }

  private boolean dependsOnRedis(Cause cause) {
    LimitRule limit = now.enforcement().policy().limits().get(cause.rule());
    return switch (cause.reason()) {
      case OVER_RATE, TOO_MANY_AT_ONCE ->
          cause.layer() == Layer.LIMIT && limit != null && limit.shared();
      case UNAVAILABLE -> cause.layer() == Layer.GATE;
      default -> false;
    };
  }

  private Optional<Finding> outage(Stream<Obstacle> outages, Tone tone) {
    return outages.findFirst().map(down -> new Finding(tone, sentenceOf(down), down));
  }

  /** A dry run lets an overload fill the server, which is then a symptom and not the cause. */
  private Optional<Finding> overloadInDryRun() {
    return now.enforcement().policy().mode() == Mode.DRY_RUN
        ? worst(obstacles().stream().filter(Diagnosis::isCapacity), Impact::wouldRefuse)
        : Optional.empty();
  }

  /**
   * The waiting room hides an overload by keeping visitors out, so it is named if it holds back
   * most.
   */
  private Optional<Finding> waitingRoom() {
    return worst(obstacles().stream().filter(o -> isCapacity(o) || isWaitingRoom(o)), Impact::lost)
        .filter(finding -> finding.bottleneck() != null && isWaitingRoom(finding.bottleneck()));
  }

  /** An overloaded resource may refuse nobody itself, while degradation sheds on its behalf. */
  private Optional<Finding> overload() {
    long shed = now.present().refused(c -> c.layer() == Layer.DEGRADATION && c.isEnforced());
    return now.capacity().bulkheads().stream()
        .flatMap(b -> shortageOf(b.rule().name()).filter(o -> isOverload(b, o)).stream())
        .filter(obstacle -> impactAt(obstacle.cardId()).lost() + shed + waitingFor(obstacle) > 0)
        .max(by(Impact::lost))
        .map(
            obstacle ->
                impactAt(obstacle.cardId()).lost() == 0 && shed > 0
                    ? new Finding(Tone.REFUSING, sentences.ofShedding(obstacle, shed), obstacle)
                    : findingOf(obstacle));
  }

  private Optional<Finding> worst(Stream<Obstacle> among, ToLongFunction<Impact> measure) {
    return among
        .filter(obstacle -> measure.applyAsLong(impactAt(obstacle.cardId())) > 0)
        .max(by(measure))
        .map(this::findingOf);
  }

  private Optional<Finding> fullServer() {
    return now.system().gauges().stream()
        .filter(gauge -> gauge.used().getAsLong() >= gauge.budget())
        .findFirst()
        .map(this::findingOf);
  }

  private Optional<Finding> waiting() {
    return now.capacity().bulkheads().stream()
        .filter(bulkhead -> bulkhead.waiting() > 0)
        .max(Comparator.comparingInt(BulkheadStatus::waiting))
        .flatMap(bulkhead -> shortageOf(bulkhead.rule().name()))
        .map(this::findingOf);
  }

  private Finding withoutBottleneck() {
    Optional<Observed.Queue> failing =
        now.system().queues().stream().filter(queue -> queue.setAside() > 0).findFirst();
    String opening =
        failing.map(queue -> "Queue " + queue.name() + " has items that kept failing. ").orElse("");
    // Occasional failures are normal, but a site that fails most requests must not look calm.
    boolean troubled = failing.isPresent() || now.present().failed() > now.present().served();
    return new Finding(troubled ? Tone.BUSY : Tone.CALM, opening + sentences.ofCalm(lines), null);
  }

  private Finding findingOf(Obstacle obstacle) {
    Impact impact = impactAt(obstacle.cardId());
    int waiting = waitingFor(obstacle);
    Tone tone =
        impact.lost() > 0
            ? Tone.REFUSING
            : impact.delayed() + waiting > 0 ? Tone.BUSY : Tone.DRY_RUN;
    Optional<String> client =
        now.present().causes().stream()
            .filter(cause -> cause.isEnforced() == (tone != Tone.DRY_RUN))
            .filter(cause -> obstacleOf(cause).cardId().equals(obstacle.cardId()))
            .findFirst()
            .flatMap(now.meters()::mainClientOf);
    String sentence =
        tone == Tone.DRY_RUN
            ? sentences.ofDryRun(obstacle, impact, client)
            : isWaitingRoom(obstacle)
                ? sentences.ofWaitingRoom(obstacle)
                : sentences.ofImpact(obstacle, impact, waiting, client);
    return new Finding(tone, sentence, obstacle);
  }

  private Finding findingOf(Gauge gauge) {
    Obstacle full = Obstacle.ofFullServer(gauge, lines);
    return new Finding(Tone.BUSY, Sentences.of(full, ""), full);
  }

  private Comparator<Obstacle> by(ToLongFunction<Impact> measure) {
    return comparingLong(obstacle -> measure.applyAsLong(impactAt(obstacle.cardId())));
  }

  private int waitingFor(Obstacle obstacle) {
    ResourceStatus resource = obstacle.resource();
    return resource == null ? 0 : resource.waiting();
  }

  /** A route that has reached its own max is not overloaded: the conf asks for that. */
  private boolean isOverload(BulkheadStatus bulkhead, Obstacle shortage) {
    ResourceStatus resource = shortage.resource();
    return resource != null
        && resource.kind() != ResourceKind.ROUTE_MAX
        && (bulkhead.underPressure() || resource.overloaded());
  }

  private static boolean isWaitingRoom(Obstacle obstacle) {
    return obstacle.cardId().layer() == Layer.WAITING_ROOM;
  }

  private static boolean isCapacity(Obstacle obstacle) {
    return obstacle.shortage() != null || obstacle.cardId().layer() == Layer.POOL;
  }
}
