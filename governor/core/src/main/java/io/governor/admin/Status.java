package io.governor.admin;

import io.governor.admin.LayerCards.Card;
import io.governor.core.bulkhead.CapacityStatus.FlowStatus;
import io.governor.core.bulkhead.CapacityStatus.ResourceStatus;
import io.governor.core.cache.ResponseCache;
import io.governor.core.conf.ConfStatus;
import io.governor.core.conf.Words;
import io.governor.core.gate.GateRule;
import io.governor.core.http.Layer;
import io.governor.core.policy.Policy;
import io.governor.core.visitor.RoomStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@code /status} answers: all that the dashboard shows of the present. Null is left out of
 * the JSON.
 */
record Status(
    boolean ready,
    String mode,
    boolean pressure,
    String tone,
    String sentence,
    Conf conf,
    List<String> warnings,
    TrafficPoint now,
    List<Card> layers,
    List<Refused> refusals,
    List<Banned> bans,
    List<Delayed> delays,
    List<Heavy> addresses,
    List<Heavy> accounts,
    List<Resource> resources,
    List<Lane> lanes,
    List<Learned> learned,
    List<Gate> gates,
    @Nullable RoomStatus visitors,
    List<Observed.Queue> queues,
    Observed.@Nullable Redis redis,
    ResponseCache.@Nullable Statistics cache,
    List<TrafficPoint> history) {
  private static final int MOST_CLIENTS = 6;

  record Conf(
      String file,
      long version,
      String appliedAt,
      @Nullable String rejected,
      List<String> needRestart) {}

  record Delayed(String limit, String mode, long total) {}

  record Heavy(String key, double share, double perSecond) {}

  /** The heaviest is the flow that asks for most of the resource. */
  record Resource(
      String kind,
      String name,
      double used,
      int waiting,
      boolean overloaded,
      @Nullable String heaviest) {}

  /** One flow. The most that it may run is its route's written {@code max}. */
  record Lane(
      String bulkhead,
      String name,
      int running,
      @Nullable Integer most,
      int waiting,
      double perSecond,
      double serviceMillis,
      @Nullable String waitsFor,
      boolean overloaded) {}

  record Gate(String name, String state, String rule, long refused, @Nullable String line) {}

  static Status of(Snapshot now, Instant time) {
    Observed system = now.system();
    Policy policy = now.enforcement().policy();
    var diagnosis = new Diagnosis(now);
    ConfLines lines = diagnosis.lines;
    Diagnosis.Finding finding = diagnosis.finding();
    TrafficPoint moment =
        TrafficPoint.of(time.toEpochMilli(), now.present(), now.enforcement().waitSlots().taken());
    return new Status(
        system.isReady(),
        Words.of(policy.mode()),
        now.enforcement().pressure().isOn(),
        Words.of(finding.tone()),
        finding.sentence(),
        conf(system.confStatus()),
        warnings(now),
        moment,
        LayerCards.of(now, diagnosis, finding.bottleneck()),
        Refused.in(now, diagnosis),
        Banned.in(now.enforcement(), lines, time),
        delays(now.totals()),
        heaviest(now.meters().addresses, moment),
        heaviest(now.meters().accounts, moment),
        now.capacity().resources().stream().map(Status::resource).toList(),
        lanes(now.capacity().flows()),
        Learned.in(now.capacity().flows()),
        policy.gates().values().stream().map(gate -> gate(gate, now, lines, time)).toList(),
        now.room().active() ? now.room() : null,
        system.queues(),
        system.redis().orElse(null),
        policy.caches() ? now.enforcement().cache().statistics() : null,
        now.history().moments());
  }

  private static Conf conf(ConfStatus conf) {
    String appliedAt = conf.appliedAt().toString();
    return new Conf(conf.file(), conf.version(), appliedAt, conf.rejected(), conf.needRestart());
  }

  private static List<String> warnings(Snapshot now) {
    var warnings = new ArrayList<>(now.meters().notices.under(now.enforcement()));
    if (now.isRedisDown()) {
      warnings.add(
          "Redis is out of reach"
              + Sentences.effectOfRedisOutage(now.enforcement().policy())
              + ".");
    }
    for (Observed.Queue queue : now.system().queues()) {
      if (queue.setAside() > 0) {
        warnings.add(
            "Queue %s has set aside %d of its items, until the application retries or drops them."
                .formatted(queue.name(), queue.setAside()));
      }
    }
    return warnings;
  }

  static List<Delayed> delays(Totals totals) {
    return Totals.sumBy(totals.delays(), cause -> List.of(cause.rule(), Words.of(cause.mode())))
        .entrySet()
        .stream()
        .map(e -> new Delayed(e.getKey().get(0), e.getKey().get(1), e.getValue()))
        .toList();
  }

  private static List<Heavy> heaviest(HeavyHitters clients, TrafficPoint now) {
    return clients.top(MOST_CLIENTS).stream()
        .map(
            top ->
                new Heavy(top.key(), top.share(), TrafficPoint.round(top.share() * now.offered())))
        .toList();
  }

  private static Resource resource(ResourceStatus resource) {
    FlowStatus heaviest = resource.heaviest();
    return new Resource(
        Words.of(resource.kind()),
        resource.name(),
        TrafficPoint.round(100 * resource.usedShare()) / 100,
        resource.waiting(),
        resource.overloaded(),
        heaviest == null ? null : FlowNames.of(heaviest));
  }

  /**
   * Flows with the same name share a row. A route has several such flows while its path template is
   * being learned.
   */
  private static List<Lane> lanes(List<FlowStatus> flows) {
    var rows = new LinkedHashMap<List<String>, Lane>();
    flows.stream()
        .map(Status::lane)
        .forEach(lane -> rows.merge(List.of(lane.bulkhead, lane.name), lane, Status::together));
    return List.copyOf(rows.values());
  }

  private static Lane together(Lane one, Lane other) {
    Lane busier = one.perSecond >= other.perSecond ? one : other;
    return new Lane(
        one.bulkhead,
        one.name,
        one.running + other.running,
        busier.most,
        one.waiting + other.waiting,
        TrafficPoint.round(one.perSecond + other.perSecond),
        busier.serviceMillis,
        busier.waitsFor,
        one.overloaded || other.overloaded);
  }

  private static Lane lane(FlowStatus flow) {
    return new Lane(
        flow.bulkhead(),
        FlowNames.of(flow),
        flow.running(),
        flow.max(),
        flow.waiting(),
        TrafficPoint.round(flow.offeredPerSecond()),
        TrafficPoint.round(flow.serviceMillis()),
        flow.heldBy() == null ? null : Words.of(flow.heldBy()),
        flow.shed());
  }

  private static Gate gate(GateRule gate, Snapshot now, ConfLines lines, Instant time) {
    boolean early = gate.opens() != null && time.isBefore(gate.opens());
    boolean late = gate.closes() != null && !time.isBefore(gate.closes());
    String inHours = now.isRedisDown() ? "unavailable without Redis" : "open";
    return new Gate(
        gate.name(),
        early ? "not open yet" : late ? "closed" : inHours,
        gate.describe(),
        now.totals().refused(c -> c.layer() == Layer.GATE && c.rule().equals(gate.name())),
        lines.ofGate(gate.name()).place());
  }
}
