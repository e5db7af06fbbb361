package io.governor.admin;

import static java.util.Comparator.comparing;

import io.governor.admin.Obstacle.CardId;
import io.governor.core.admission.Gauge;
import io.governor.core.bulkhead.BulkheadRule;
import io.governor.core.bulkhead.CapacityStatus.BulkheadStatus;
import io.governor.core.bulkhead.CapacityStatus.ResourceStatus;
import io.governor.core.bulkhead.Shortage;
import io.governor.core.conf.Mode;
import io.governor.core.conf.Words;
import io.governor.core.http.Layer;
import io.governor.core.policy.Policy;
import io.governor.core.pool.Pool;
import io.governor.core.visitor.RoomRule;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes the dashboard's cards: one for each rule or resource that a request passes, from the socket
 * to the pool.
 */
final class LayerCards {
  private static final String OUT_OF_REACH = "out of reach";

  /** How much of a budget is taken, and how many wait for some. */
  record Use(long used, long budget, String unit, int waiting) {}

  /**
   * One rule of one layer. What it does to requests is given per second.
   *
   * @param use null for a rule that has no budget of its own
   * @param rule what the conf says, in a few words
   * @param down whether it is a pool or a Redis that is out of reach
   */
  record Card(
      String layer,
      String name,
      @Nullable Use use,
      @Nullable String rule,
      double refused,
      double wouldRefuse,
      double delayed,
      double abandoned,
      boolean bottleneck,
      boolean down,
      @Nullable String line) {}

  private record Entry(@Nullable Use use, @Nullable String rule, @Nullable String line) {}

  private final Map<CardId, Entry> entries = new LinkedHashMap<>();
  private final Snapshot now;
  private final Diagnosis diagnosis;
  private final ConfLines lines;

  private LayerCards(Snapshot now, Diagnosis diagnosis) {
    this.now = now;
    this.diagnosis = diagnosis;
    lines = diagnosis.lines;
  }

  static List<Card> of(Snapshot now, Diagnosis diagnosis, @Nullable Obstacle bottleneck) {
    var cards = new LayerCards(now, diagnosis);
    now.system().gauges().forEach(cards::addServer);
    cards.addRules(now.enforcement().policy());
    now.capacity().bulkheads().forEach(cards::addBulkhead);
    now.enforcement().pools().values().forEach(cards::addPool);
    diagnosis.obstacles().forEach(cards::addObstacle);
    if (bottleneck != null) {
      cards.addObstacle(bottleneck);
    }
    CardId flagged = bottleneck == null ? null : bottleneck.cardId();
    return cards.entries.entrySet().stream()
        .sorted(comparing(entry -> entry.getKey().layer()))
        .map(e -> cards.card(e.getKey(), e.getValue(), e.getKey().equals(flagged)))
        .toList();
  }

  private void addServer(Gauge gauge) {
    var use = new Use(gauge.used().getAsLong(), gauge.budget(), "in use", 0);
    add(Layer.CONNECTION, gauge.name(), use, null, lines.place(gauge.origin()));
  }

  private void addRules(Policy policy) {
    if (now.isRedisDown()) {
      entries.put(CardId.REDIS, new Entry(null, OUT_OF_REACH, lines.ofRedis().place()));
    }
    for (var gate : policy.gates().values()) {
      String rule = "captcha " + Words.of(gate.captcha());
      add(Layer.GATE, gate.name(), null, rule, lines.ofGate(gate.name()).place());
    }
    if (now.room().active()) {
      add(Layer.WAITING_ROOM, RoomRule.NAME, null, null, lines.ofWaitingRoom().place());
    }
    for (var limit : policy.limits().values()) {
      add(Layer.LIMIT, limit.name(), null, limit.describe(), lines.ofLimit(limit.name()).place());
    }
  }

  private void addBulkhead(BulkheadStatus status) {
    BulkheadRule rule = status.rule();
    var use =
        new Use(
            status.running(),
            Math.max(status.budget(), rule.kind() == BulkheadRule.Kind.POOL ? status.running() : 0),
            "running",
            status.waiting());
    String note = rule.mode() == Mode.DRY_RUN ? "dry run" : null;
    add(Layer.BULKHEAD, rule.name(), use, note, lines.ofBulkhead(rule.name()).place());
  }

  private void addPool(Pool pool) {
    String name = pool.rule().name();
    var use = new Use(pool.inUse(), pool.rule().size(), "connections", pool.waiting());
    String note = pool.outage() == null ? null : OUT_OF_REACH;
    add(Layer.POOL, name, use, note, lines.ofBulkhead(name).place());
  }

  /** Gives every obstacle a card, with the same conf line that the diagnosis names. */
  private void addObstacle(Obstacle obstacle) {
    Entry listed = entries.get(obstacle.cardId());
    ResourceStatus resource = obstacle.resource();
    Entry entry =
        listed != null
            ? listed
            : resource != null
                ? entryOf(resource, obstacle.shortage())
                : new Entry(null, Words.of(obstacle.cardId().layer()), null);
    entries.put(obstacle.cardId(), new Entry(entry.use(), entry.rule(), obstacle.place()));
  }

  private static Entry entryOf(ResourceStatus resource, @Nullable Shortage shortage) {
    if (shortage != null && shortage.reservedFor() != null) {
      return new Entry(null, "its reserve is kept free", null);
    }
    long load = Math.round(resource.load());
    long capacity = Math.round(resource.capacity());
    Use use =
        switch (resource.kind()) {
          case PROCESSORS, HEAP ->
              new Use(Math.round(100 * resource.usedShare()), 100, "percent", resource.waiting());
          default -> new Use(load, capacity, "running", resource.waiting());
        };
    return new Entry(use, null, null);
  }

  private void add(
      Layer layer, String name, @Nullable Use use, @Nullable String rule, @Nullable String line) {
    entries.put(new CardId(layer, name), new Entry(use, rule, line));
  }

  private Card card(CardId cardId, Entry entry, boolean bottleneck) {
    Impact impact = diagnosis.impactAt(cardId);
    return new Card(
        Words.of(cardId.layer()),
        cardId.rule(),
        entry.use(),
        entry.rule(),
        perSecond(impact.refused()),
        perSecond(impact.wouldRefuse()),
        perSecond(impact.delayed()),
        perSecond(impact.abandoned()),
        bottleneck,
        diagnosis.outages().anyMatch(outage -> outage.cardId().equals(cardId)),
        entry.line());
  }

  private double perSecond(long count) {
    return TrafficPoint.round(now.present().perSecond(count));
  }
}
