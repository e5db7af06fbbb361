package io.governor.core.gate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.jr.ob.JSON;
import io.governor.core.client.Address;
import io.governor.core.client.Client;
import io.governor.core.conf.ConfFile;
import io.governor.core.http.Outcome;
import io.governor.core.http.PlainRequest;
import io.governor.core.http.Refusal;
import io.governor.core.http.Refusal.Reason;
import io.governor.core.http.Reply;
import io.governor.core.http.Request;
import io.governor.core.http.Step;
import io.governor.core.limit.Limiters;
import io.governor.core.route.Match;
import io.governor.core.route.RouteTable;
import io.governor.core.time.ManualTime;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.security.SecureRandom;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A site with one gate, {@code sale}, and a clock that starts at {@link #START}. */
final class Sale implements Site {
  static final Instant START = Instant.parse("2030-06-18T02:00:00Z");
  static final String URL = "/.governor/gates/sale";
  static final Client ANA = at("203.0.113.7");

  final ManualTime time = new ManualTime();
  private final long startNanos = time.nanos();
  final InstantSource clock = () -> START.plusNanos(time.nanos() - startNanos);
  private final SecureRandom random = new SecureRandom();
  private final Secret secret = Secret.random(random);
  private final Limiters limiters = new Limiters(time, random, 64 << 20, null);
  private final List<Match> matches;
  SpentRecord record = new LocalSpentRecord(clock, 64 << 20);
  GateRule rule;
  Gates gates;
  boolean pressure;
  boolean unlimited;

  Sale(String conf, String... guarded) {
    matches =
        (guarded.length == 0 ? Stream.of("POST /order") : Stream.of(guarded))
            .map(Match::parse)
            .toList();
    reload(conf);
  }

  static Client at(String address) {
    return new Client(Address.parse(address), null, true);
  }

  void reload(String conf) {
    rule = GateRule.read("sale", ConfFile.parse(conf));
    var widget = new Widget(Map.of("en", Map.of()), null, Map.of());
    gates = new Gates(Map.of("sale", rule), this, widget, secret, record, limiters, clock, random);
  }

  Outcome ask(String method, String query, Client client) {
    return gates.serve(PlainRequest.of(method, URL + query), client);
  }

  Map<String, Object> challenge(Client client) {
    return json(ask("GET", "", client));
  }

  /** What a person reads in the picture, or a browser finds by work. */
  String solve(Map<String, Object> challenge) {
    int range = (int) challenge.getOrDefault("max", 0);
    var token = new Token((String) challenge.get("token"), 0, 0, range);
    return "" + new Challenges(new Tokens(secret, random), random).answerTo(token);
  }

  Outcome answer(Map<String, Object> challenge, String answer, Client client) {
    return ask(
        "POST",
        "?token=" + challenge.get("token") + "&answer=" + URLEncoder.encode(answer, UTF_8),
        client);
  }

  /** A hidden path from a gate with no captcha. */
  String pass(String query, Client client) {
    return (String) json(ask("POST", query, client)).get("path");
  }

  Outcome check(GateRule gate, Request request, Client client) {
    return gates.check(gate, request, client, pass -> {});
  }

  /** Why the request is refused, or null if it passes. */
  Reason use(String method, String path, Client client) {
    return reason(check(rule, PlainRequest.of(method, path), client));
  }

  static Reason reason(Outcome outcome) {
    return outcome instanceof Outcome.Refused refused ? refused.refusal().reason() : null;
  }

  /** What a browser would send back after this reply. */
  static String cookieIn(Outcome outcome) {
    return granted(outcome).headers().stream()
        .filter(header -> header.name().equals("Set-Cookie"))
        .map(header -> header.value().split(";", 2)[0])
        .collect(joining("; "));
  }

  static Refusal refusal(Outcome outcome) {
    return ((Outcome.Refused) outcome).refusal();
  }

  static Reply granted(Outcome outcome) {
    return ((Step.Answer) outcome).reply();
  }

  static Map<String, Object> json(Outcome outcome) {
    try {
      return JSON.std.mapFrom(granted(outcome).body());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public GateRule gateFor(Request request) {
    return new RouteTable<>(matches, match -> match).matching(request).isEmpty() ? null : rule;
  }

  @Override
  public String onlyPathOf(GateRule gate) {
    return matches.size() == 1 ? matches.get(0).literalPath() : null;
  }

  @Override
  public boolean isUnlimited(Client client) {
    return unlimited;
  }

  @Override
  public boolean isUnderPressure() {
    return pressure;
  }
}
