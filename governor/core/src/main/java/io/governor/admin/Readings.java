package io.governor.admin;

import io.governor.core.admission.Enforcement;
import io.governor.core.admission.Gauge;
import io.governor.core.bulkhead.CapacityStatus.BulkheadStatus;
import io.governor.core.bulkhead.CapacityStatus.ResourceStatus;
import io.governor.core.bulkhead.ResourceKind;
import io.governor.core.cache.ResponseCache;
import io.governor.core.conf.ConfStatus;
import io.governor.core.conf.Words;
import io.governor.core.limit.Bans;
import io.governor.core.limit.Limiter;
import io.governor.core.pool.Pool;
import io.governor.core.visitor.RoomStatus;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Every meter that there is at one moment, with its value. */
final class Readings {
  /** A meter. It is a counter, or else a gauge. */
  record Id(String name, SortedMap<String, String> tags, boolean counter, String description) {}

  private final Map<Id, Double> values = new LinkedHashMap<>();

  private Readings() {}

  static Map<Id, Double> of(Snapshot now) {
    var readings = new Readings();
    readings.requests(now);
    readings.refusals(now);
    now.system().gauges().forEach(readings::server);
    readings.layers(now.enforcement());
    readings.visitors(now.room());
    now.capacity().bulkheads().forEach(readings::bulkhead);
    now.capacity().resources().stream()
        .filter(resource -> resource.kind() != ResourceKind.CONTENTION)
        .forEach(readings::resource);
    now.enforcement().pools().forEach(readings::pool);
    readings.cache(now.enforcement().cache().statistics());
    now.system().queues().forEach(readings::queue);
    now.system().redis().ifPresent(readings::redis);
    readings.conf(now.system().confStatus());
    readings.labelled().flag("ready", "1 while /ready answers 200", now.system().isReady());
    return readings.values;
  }

  private void requests(Snapshot now) {
    Meters meters = now.meters();
    labelled()
        .counter("offered", "Requests that arrived", now.totals().offered())
        .counter("failed", "Requests that the application failed", now.totals().failed())
        .counter(
            "abandoned", "Requests whose client left as they waited", now.totals().abandoned());
    meters.work.forEach(
        (bulkhead, work) ->
            labelled("bulkhead", bulkhead)
                .counter("served", "Requests that were answered", work.requests().sum())
                .counter("served.seconds", "Their latencies", (double) work.nanos().sum() / 1e9));
    for (int percentile : new int[] {50, 99}) {
      double millis = now.present().latencyMillis(percentile / 100.0);
      labelled("percentile", Integer.toString(percentile))
          .gauge("latency.seconds", "Latency over the last three seconds", millis / 1e3);
    }
  }

  private void refusals(Snapshot now) {
    Totals.sumBy(now.totals().refusals(), Cause::withoutDetail)
        .forEach(
            (cause, count) ->
                labelled("layer", Words.of(cause.layer()), "rule", cause.rule())
                    .and("reason", Words.of(cause.reason()), "mode", Words.of(cause.mode()))
                    .counter("refusals", "Refusals, made or only counted", count));
    for (Status.Delayed delayed : Status.delays(now.totals())) {
      labelled("limit", delayed.limit(), "mode", delayed.mode())
          .counter("delays", "Requests that a limit held back", delayed.total());
    }
  }

  private void server(Gauge gauge) {
    labelled("layer", gauge.name())
        .gauge("server.used", "The use of a layer of the server", gauge.used().getAsLong())
        .gauge("server.budget", "The most that the layer may use", gauge.budget());
  }

  private void layers(Enforcement enforcement) {
    labelled()
        .gauge("waiting", "Requests that wait, for whatever", enforcement.waitSlots().taken())
        .gauge("waiting.budget", "The most that may wait", enforcement.waitSlots().places())
        .flag("pressure", "1 while degradation acts", enforcement.pressure().isOn());
    enforcement.limiters().forEach(this::limit);
  }

  private void limit(String name, Limiter limiter) {
    Bans bans = limiter.bans();
    labelled("limit", name)
        .gauge("limit.keys", "Keys in use", limiter.keys())
        .gauge("limit.bans", "Clients that it bans", bans == null ? 0 : bans.count());
  }

  private void visitors(RoomStatus room) {
    labelled()
        .gauge("visitors.inside", "Visitors whom the waiting room has let in", room.inside())
        .gauge("visitors.waiting", "Visitors in line, as an estimate", room.waiting())
        .gauge(
            "visitors.entry.rate",
            "Visitors who came in over the last second",
            room.entriesPerSecond())
        .gauge(
            "visitors.wait.seconds", "The wait of one who comes now", room.expectedWaitSeconds());
  }

  private void bulkhead(BulkheadStatus status) {
    labelled("bulkhead", status.rule().name())
        .gauge("bulkhead.running", "Requests that hold a permit", status.running())
        .gauge("bulkhead.waiting", "Requests that wait for a permit", status.waiting())
        .gauge("bulkhead.budget", "Its permits, or its pool's size", status.budget())
        .flag("bulkhead.pressure", "1 while it is overloaded", status.underPressure());
  }

  private void resource(ResourceStatus status) {
    labelled("kind", Words.of(status.kind()), "resource", status.name())
        .gauge("resource.used", "The part of it that requests are charged", status.usedShare())
        .flag("resource.overloaded", "1 while it is overloaded", status.overloaded());
  }

  private void pool(String name, Pool pool) {
    labelled("pool", name)
        .gauge("pool.used", "Connections that are lent", pool.inUse())
        .gauge("pool.budget", "The pool's size", pool.rule().size())
        .gauge("pool.waiting", "Threads that wait for a connection", pool.waiting())
        .counter("pool.failures", "Borrows that failed", pool.failures())
        .flag("pool.up", "0 while the database is out of reach", pool.outage() == null);
  }

  private void cache(ResponseCache.Statistics cache) {
    labelled()
        .counter("cache.hits", "Requests answered from the cache", cache.hits())
        .counter("cache.misses", "Requests that found no fresh page", cache.misses())
        .counter("cache.stale", "Requests answered with a stale page", cache.stale())
        .gauge("cache.bytes", "The size of the cached pages", cache.bytes());
  }

  private void queue(Observed.Queue queue) {
    labelled("queue", queue.name())
        .gauge("queue.depth", "Items still to be delivered", queue.depth())
        .gauge("queue.oldest.seconds", "How long the oldest has been due", queue.oldestSeconds())
        .gauge("queue.set.aside", "Items that kept failing", queue.setAside());
  }

  private void redis(Observed.Redis redis) {
    labelled()
        .flag("redis.connected", "0 while Redis is out of reach", redis.connected())
        .gauge("redis.nodes.heard", "Nodes that use this Redis", redis.nodesHeard())
        .counter("redis.decided.alone", "Decisions made without Redis", redis.decidedAlone());
  }

  private void conf(ConfStatus conf) {
    labelled()
        .gauge("conf.version", "1, and one more for each edit applied", conf.version())
        .flag("conf.rejected", "1 while the saved conf is not in force", conf.rejected() != null)
        .gauge("conf.restart.keys", "Edited keys that need a restart", conf.needRestart().size());
  }

  private Labelled labelled(String... labels) {
    return new Labelled(new TreeMap<>()).and(labels);
  }

  /** Adds meters that have the same labels. */
  private final class Labelled {
    private final SortedMap<String, String> tags;

    Labelled(SortedMap<String, String> tags) {
      this.tags = tags;
    }

    /** With more labels, each given as its name and then its value. */
    Labelled and(String... labels) {
      var more = new TreeMap<>(tags);
      for (int i = 0; i < labels.length; i += 2) {
        more.put(labels[i], labels[i + 1]);
      }
      return new Labelled(more);
    }

    Labelled counter(String name, String description, Number value) {
      values.put(new Id("governor." + name, tags, true, description), value.doubleValue());
      return this;
    }

    Labelled gauge(String name, String description, Number value) {
      values.put(new Id("governor." + name, tags, false, description), value.doubleValue());
      return this;
    }

    Labelled flag(String name, String description, boolean value) {
      return gauge(name, description, value ? 1 : 0);
    }
  }
}
