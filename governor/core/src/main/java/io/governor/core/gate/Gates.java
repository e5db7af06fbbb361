package io.governor.core.gate;

import io.governor.core.client.Client;
import io.governor.core.gate.GateRule.Captcha;
import io.governor.core.http.Header;
import io.governor.core.http.Json;
import io.governor.core.http.Layer;
import io.governor.core.http.Outcome;
import io.governor.core.http.Outcome.Refused;
import io.governor.core.http.Refusal;
import io.governor.core.http.Refusal.Reason;
import io.governor.core.http.Reply;
import io.governor.core.http.Request;
import io.governor.core.http.Step;
import io.governor.core.limit.Limiters;
import java.security.SecureRandom;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The gates of one policy: hands out challenges and passes, and checks them. Thread-safe. */
public final class Gates {
  private static final String PREFIX = "/.governor/";
  private static final String GATES = "gates/";
  private static final String STATE = "/state";
  private static final List<Header> JSON =
      List.of(new Header("Content-Type", "application/json"), Header.NO_STORE);
  private static final Reply WRONG_METHOD =
      new Reply(405, List.of(new Header("Allow", "GET, HEAD, POST"), Header.NO_STORE), new byte[0]);

  /**
   * A proof of work is this many times harder under pressure, and again if it replaces a picture.
   */
  private static final int HARDER = 4;

  /** A body that trickles in holds a worker. The script answers in the query, and never waits. */
  private final Semaphore bodyReaders = new Semaphore(16);

  private final Map<String, GateRule> rules;
  private final Site site;
  private final Widget widget;
  private final SpentRecord record;
  private final InstantSource clock;
  private final Tokens tokens;
  private final Holders holders;
  private final Challenges challenges;
  private final ChallengeLimits limits;

  /**
   * Builds the gates of a policy.
   *
   * @param record outlives the policy
   * @param limiters counts challenges. It outlives the policy too, and holds no other limits.
   */
  public Gates(
      Map<String, GateRule> rules,
      Site site,
      Widget widget,
      Secret secret,
      SpentRecord record,
      Limiters limiters,
      InstantSource clock,
      SecureRandom random) {
    this.rules = rules;
    this.site = site;
    this.widget = widget;
    this.record = record;
    this.clock = clock;
    tokens = new Tokens(secret, random);
    holders = new Holders(tokens, rules.values());
    challenges = new Challenges(tokens, random);
    limits = new ChallengeLimits(rules.values(), limiters);
  }

  /** Whether the request is for {@link #serve}, and not for the application. */
  public static boolean serves(Request request) {
    return request.path().startsWith(PREFIX, request.contextPath().length());
  }

  /** Whether the request asks for a challenge or a pass. */
  public static boolean givesOut(Request request) {
    return request.path().startsWith(PREFIX + GATES, request.contextPath().length())
        && !request.path().endsWith(STATE);
  }

  /**
   * Spends one use of the pass in a request to a gated route. May wait for the spent record.
   *
   * @param spent is handed the use if the request may go on, so that it can be given back
   */
  public Outcome check(GateRule gate, Request request, Client client, Consumer<Pass> spent) {
    String text = HiddenPaths.passIn(request.rawPath());
    if (text == null) {
      return refuse(gate, Reason.NOT_FOUND, 0);
    }
    long now = clock.millis();
    if (!isOpen(gate, now)) {
      return closed(gate, now);
    }
    String holder = holders.of(gate, request, client, now);
    Token pass = tokens.verify(text, Tokens.passScope(gate, request, holder), now);
    if (pass == null) {
      return refuse(gate, Reason.BAD_PASS, 0);
    }
    return switch (record.spend(pass.id(), gate.uses(), pass.issued(), pass.expires())) {
      case ACCEPTED -> {
        spent.accept(new Pass(record, pass.id()));
        yield Step.PROCEED;
      }
      case SPENT -> refuse(gate, Reason.BAD_PASS, 0);
      case UNAVAILABLE -> refuse(gate, Reason.UNAVAILABLE, 0);
    };
  }

  /** Answers a request under {@code /.governor/}. May wait for its body and the spent record. */
  public Outcome serve(Request request, Client client) {
    String name = request.path().substring(request.contextPath().length() + PREFIX.length());
    Reply file = widget.file(name);
    if (file != null) {
      return new Step.Answer(file);
    }
    GateRule gate = named(name, "");
    if (gate != null) {
      try {
        return serve(gate, request, client);
      } catch (BadRequest e) {
        return new Step.Answer(e.reply());
      }
    }
    gate = named(name, STATE);
    if (gate != null) {
      return state(gate, request, client);
    }
    return new Refused(new Refusal(Layer.GATE, "", Reason.NOT_FOUND, 0));
  }

  private Outcome state(GateRule gate, Request request, Client client) {
    long now = clock.millis();
    var state = new LinkedHashMap<String, Object>();
    state.put("opens-in", gate.millisToOpening(now));
    state.put("closed", gate.hasClosed(now));
    if (Targets.first(request, "path") != null) {
      Request target = Targets.ifGuarded(request, gate, site);
      state.put("guards", target != null);
      if (target != null) {
        state.put("good-for", goodFor(gate, target, holders.of(gate, request, client, now), now));
      }
    }
    return json(state, List.of());
  }

  /** For how many more milliseconds the target's pass admits it. Without a good pass, that is 0. */
  private long goodFor(GateRule gate, Request target, String holder, long now) {
    String text = HiddenPaths.passIn(target.rawPath());
    Token pass =
        text == null ? null : tokens.verify(text, Tokens.passScope(gate, target, holder), now);
    if (pass == null
        || record.spend(pass.id(), gate.uses(), pass.issued(), pass.expires())
            != SpentRecord.Outcome.ACCEPTED) {
      return 0;
    }
    record.giveBack(pass.id());
    return pass.expiresMillis() - now;
  }

  private @Nullable GateRule named(String path, String suffix) {
    int end = path.length() - suffix.length();
    return path.startsWith(GATES) && path.endsWith(suffix) && end > GATES.length()
        ? rules.get(path.substring(GATES.length(), end))
        : null;
  }

  private Outcome serve(GateRule gate, Request request, Client client) throws BadRequest {
    long now = clock.millis();
    if (!isOpen(gate, now)) {
      return closed(gate, now);
    }
    return switch (request.method()) {
      case "GET", "HEAD" -> challenge(gate, request, client, now);
      case "POST" -> redeem(gate, request, client);
      default -> new Step.Answer(WRONG_METHOD);
    };
  }

  private Outcome challenge(GateRule gate, Request request, Client client, long now) {
    if (gate.captcha() == Captcha.OFF) {
      return json(Map.of("captcha", "off"), List.of());
    }
    long waitNanos = charge(gate, client);
    if (waitNanos > 0) {
      return refuse(gate, Reason.OVER_RATE, waitNanos);
    }
    String scope = Tokens.challengeScope(gate, holders.of(gate, request, client, now));
    List<Header> cookie = holders.remember(gate, request, client, now);
    int work = gate.work() * (site.isUnderPressure() ? HARDER : 1);
    if (gate.captcha() == Captcha.IMAGE) {
      // When drawing has had its share of the processor, buyers still get a challenge.
      if (!request.queryValues("captcha").contains("proof-of-work") && limits.mayDraw()) {
        return json(challenges.picture(scope, now), cookie);
      }
      work *= HARDER;
    }
    return json(challenges.proofOfWork(scope, now, work), cookie);
  }

  private Outcome redeem(GateRule gate, Request request, Client client) throws BadRequest {
    Request target = Targets.of(request, gate, site);
    Refusal refusal = earn(gate, request, client);
    if (refusal != null) {
      return new Refused(refusal);
    }
    long now = clock.millis();
    String scope = Tokens.passScope(gate, target, holders.of(gate, request, client, now));
    Token pass = tokens.issue(scope, now, gate.ttl(), 0);
    String path = HiddenPaths.withPass(target.rawPath(), pass.text());
    String query = target.rawQuery() == null ? "" : "?" + target.rawQuery();
    return json(
        Map.of("path", path + query, "expires", pass.expires().toString()),
        holders.remember(gate, request, client, now));
  }

  /**
   * Checks the answer, or charges the rate if there is no captcha. Returns the refusal, or null if
   * the client gets a pass.
   */
  private @Nullable Refusal earn(GateRule gate, Request request, Client client) throws BadRequest {
    if (gate.captcha() == Captcha.OFF) {
      long waitNanos = charge(gate, client);
      return waitNanos > 0 ? refusal(gate, Reason.OVER_RATE, waitNanos) : null;
    }
    Answer answer = read(request);
    if (answer == null) {
      return refusal(gate, Reason.UNAVAILABLE, 0);
    }
    long now = clock.millis(); // Read after the body, which may have taken its time.
    if (gate.hasClosed(now)) {
      return refusal(gate, Reason.GATE_CLOSED, 0);
    }
    String scope = Tokens.challengeScope(gate, holders.of(gate, request, client, now));
    Token token = tokens.verify(answer.token(), scope, now);
    if (token == null) {
      return refusal(gate, Reason.WRONG_ANSWER, 0);
    }
    // Spent before it is judged, so that a challenge allows one guess.
    return switch (record.spend(token.id(), 1, token.issued(), token.expires())) {
      case ACCEPTED ->
          challenges.isRight(token, answer.text()) ? null : refusal(gate, Reason.WRONG_ANSWER, 0);
      case SPENT -> refusal(gate, Reason.WRONG_ANSWER, 0);
      case UNAVAILABLE -> refusal(gate, Reason.UNAVAILABLE, 0);
    };
  }

  /** The answer, or null if it is in the body and too many bodies are being read. */
  private @Nullable Answer read(Request request) throws BadRequest {
    if (!Answer.isInBody(request)) {
      return Answer.inQuery(request);
    }
    if (!bodyReaders.tryAcquire()) {
      return null;
    }
    try {
      return Answer.inBody(request);
    } finally {
      bodyReaders.release();
    }
  }

  private long charge(GateRule gate, Client client) {
    return site.isUnlimited(client) ? 0 : limits.charge(gate, client);
  }

  private static boolean isOpen(GateRule gate, long nowMillis) {
    return gate.millisToOpening(nowMillis) == 0 && !gate.hasClosed(nowMillis);
  }

  private static Outcome closed(GateRule gate, long nowMillis) {
    // Capped at a year, far from where nanoseconds overflow.
    long millis = Math.min(gate.millisToOpening(nowMillis), TimeUnit.DAYS.toMillis(365));
    return refuse(gate, Reason.GATE_CLOSED, TimeUnit.MILLISECONDS.toNanos(millis));
  }

  private static Outcome json(Map<String, ?> fields, List<Header> headers) {
    return new Step.Answer(new Reply(200, JSON, Json.bytes(fields)).with(headers));
  }

  private static Outcome refuse(GateRule gate, Reason reason, long retryAfterNanos) {
    return new Refused(refusal(gate, reason, retryAfterNanos));
  }

  private static Refusal refusal(GateRule gate, Reason reason, long retryAfterNanos) {
    return new Refusal(Layer.GATE, gate.name(), reason, retryAfterNanos);
  }
}
