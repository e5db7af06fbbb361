package io.governor.core.admission;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.governor.core.bulkhead.Bulkheads;
import io.governor.core.bulkhead.ThreadLimit;
import io.governor.core.bulkhead.WaitSlots;
import io.governor.core.cache.ResponseCache;
import io.governor.core.conf.Words;
import io.governor.core.gate.Gates;
import io.governor.core.gate.LocalSpentRecord;
import io.governor.core.gate.Secret;
import io.governor.core.gate.Widget;
import io.governor.core.http.Header;
import io.governor.core.http.PlainRequest;
import io.governor.core.http.Refusal;
import io.governor.core.http.Reply;
import io.governor.core.http.Step;
import io.governor.core.limit.Limiters;
import io.governor.core.policy.Policies;
import io.governor.core.policy.Policy;
import io.governor.core.time.IdleVitals;
import io.governor.core.time.ManualTime;
import io.governor.core.visitor.Reception;
import io.governor.core.visitor.WaitingRoom;
import java.security.SecureRandom;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A conf in force on a manual clock, with requests driven as an adapter would drive them. */
final class Site implements Observer {
  /** The status of a request that waits. One that reaches the application has 200. */
  static final int WAITS = 0;

  private static final long HEAP_BYTES = 64 << 20;

  final ManualTime time;
  final WaitSlots waitSlots = new WaitSlots(1000);
  final Bulkheads bulkheads;
  final WaitingRoom room;
  final Enforcement enforcement;

  /** What the observer was told, such as {@code refused limit api 127.0.0.1}. */
  final List<String> observed = new ArrayList<>();

  Site(String conf) {
    this(Policies.of(conf));
  }

  Site(Policy policy) {
    this(policy, new ManualTime(), 1, 1);
  }

  /** One of so many nodes, with a seed of its own. */
  Site(Policy policy, ManualTime time, int nodes, long seed) {
    this.time = time;
    bulkheads = new Bulkheads(waitSlots, time, new IdleVitals(), seed);
    room = new WaitingRoom(bulkheads.crowding(), time, seed);
    room.configure(policy.waitingRoom(), nodes);
    configure(policy);
    var pressure = new PressureSignal(policy.pressure(), bulkheads);
    var random = new Random(1);
    var secure = new SecureRandom();
    InstantSource date = InstantSource.fixed(Instant.parse("2030-06-18T02:00:00Z"));
    enforcement =
        new Enforcement(
            policy,
            new Gates(
                policy.gates(),
                new GatedSite(policy, pressure),
                new Widget(Map.of(), null, Map.of()),
                Secret.random(secure),
                new LocalSpentRecord(date, HEAP_BYTES),
                new Limiters(time, random, HEAP_BYTES, null),
                date,
                secure),
            new Reception(
                room,
                policy.waitingRoom(),
                policy.clients(),
                policy.pages(),
                requireNonNullElse(policy.secret(), Secret.random(secure)),
                secure),
            new Limiters(time, random, HEAP_BYTES, null).adopt(policy.limits().values()),
            new ResponseCache(time, date, HEAP_BYTES),
            pressure,
            bulkheads,
            Map.of(),
            waitSlots,
            this,
            time,
            random::nextDouble);
  }

  static PlainRequest get(String target) {
    return PlainRequest.of("GET", target);
  }

  static PlainRequest post(String target) {
    return PlainRequest.of("POST", target);
  }

  /** Starts a request, which goes on by itself after each wait and runs until it is ended. */
  Visit begin(PlainRequest request) {
    return new Visit(new Admission(enforcement, request, 0));
  }

  List<Visit> begin(int count, PlainRequest request) {
    return Stream.generate(() -> begin(request)).limit(count).toList();
  }

  /** Starts a request and ends it at once. */
  Visit send(PlainRequest request) {
    Visit visit = begin(request);
    visit.end();
    return visit;
  }

  List<Integer> statuses(int count, PlainRequest request) {
    return Stream.generate(() -> send(request).status()).limit(count).toList();
  }

  boolean holdsNothing() {
    return waitSlots.taken() == 0
        && bulkheads.status().bulkheads().stream().allMatch(b -> b.running() + b.waiting() == 0);
  }

  int permitsHeld() {
    return bulkheads.status().bulkheads().stream().mapToInt(b -> b.running()).sum();
  }

  /** Installs another conf's numbers. Requests keep the first conf's routes, as old ones do. */
  void reload(String conf) {
    configure(Policies.of(conf));
  }

  private void configure(Policy policy) {
    var threads = new ThreadLimit(ThreadLimit.STOCK, ThreadLimit.STOCK);
    bulkheads.configure(policy.bulkheads().values(), policy.routeBounds(), threads, policy.mode());
  }

  @Override
  public void refused(Refusal refusal, boolean dryRun, Supplier<String> key) {
    String verb = dryRun ? "would refuse" : "refused";
    observed.add(String.join(" ", verb, Words.of(refusal.layer()), refusal.rule(), key.get()));
  }

  @Override
  public void delayed(Refusal otherwise, boolean dryRun) {
    observed.add((dryRun ? "would delay " : "delayed ") + otherwise.rule());
  }

  static final class Visit {
    final Admission admission;

    /** Completes when the request is answered or reaches the application. */
    final CompletableFuture<Void> decided = new CompletableFuture<>();

    private Step step;
    private boolean ended;

    private Visit(Admission admission) {
      this.admission = admission;
      advance();
    }

    int status() {
      return step instanceof Step.Wait ? WAITS : reply().status();
    }

    String header(String name) {
      return reply().headers().stream()
          .filter(header -> header.name().equals(name))
          .map(Header::value)
          .reduce((one, other) -> one + " AND " + other)
          .orElse(null);
    }

    String body() {
      return new String(reply().body(), UTF_8);
    }

    Visit signIn(String account) {
      admission.signIn(account);
      advance();
      return this;
    }

    void end() {
      ended = true;
      admission.close();
    }

    private Reply reply() {
      return step instanceof Step.Answer answer
          ? answer.reply()
          : new Reply(200, admission.headers(), "application".getBytes(UTF_8))
              .with(Stream.ofNullable(admission.visitorCookie()).toList());
    }

    private void advance() {
      if (ended) {
        return;
      }
      step = admission.advance();
      if (step instanceof Step.Wait wait) {
        var unused = wait.until().thenRun(this::advance);
      } else {
        decided.complete(null);
      }
    }
  }
}
