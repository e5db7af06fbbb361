package io.governor.core.admission;

import static java.util.Objects.requireNonNullElse;

import io.governor.core.bulkhead.Shortage;
import io.governor.core.bulkhead.Ticket;
import io.governor.core.cache.Fill;
import io.governor.core.client.Client;
import io.governor.core.http.Header;
import io.governor.core.http.Layer;
import io.governor.core.http.Outcome;
import io.governor.core.http.Outcome.Paused;
import io.governor.core.http.Outcome.Refused;
import io.governor.core.http.Refusal;
import io.governor.core.http.Refusal.Reason;
import io.governor.core.http.Reply;
import io.governor.core.http.Request;
import io.governor.core.http.Step;
import io.governor.core.policy.Policy;
import io.governor.core.pool.Borrower;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes one request through the layers, the cheapest first. Every adapter drives it in the same
 * way: call {@link #advance} until the step is not to wait, and {@link #close} when the request
 * ends, however it ends.
 *
 * <p>One thread at a time may use it. It never waits for capacity, but tells the adapter to. It
 * does block for a round trip to Redis, and to read the start of a body that a limit or a gate
 * needs.
 */
public final class Admission implements AutoCloseable {
  private static final long LOOK_AGAIN_NANOS = 20_000_000;

  private final Call call;
  private final long lagNanos;
  private final AccessStage access;
  private final LimitStage limits;
  private final CacheStage cache;
  private final VisitorStage visitors;
  private final Waits waits;
  private final Ending ending;
  private volatile Stage stage = Stage.LINE_AT_GATE;
  private @Nullable CapacityStage capacity;
  private boolean delayed;
  private boolean awaitsCapacity;

  /**
   * Finds the request's client and routes, and counts it as offered.
   *
   * @param lagNanos how long it has queued for a thread, if the server can tell
   */
  public Admission(Enforcement enforcement, Request request, long lagNanos) {
    this.lagNanos = lagNanos;
    call = Call.begin(enforcement, request);
    access = new AccessStage(call);
    limits = new LimitStage(call);
    cache = new CacheStage(call);
    visitors = new VisitorStage(call);
    waits = new Waits(call);
    ending = new Ending(call);
    enforcement.observer().offered(call.client());
  }

  /** Takes the request as far as it can go now. */
  public Step advance() {
    Stage at = stage;
    boolean exempt = call.plan().isExempt();
    for (; at != Stage.RUNNING; at = at.next()) {
      Outcome outcome =
          switch (at) {
            case LINE_AT_GATE -> visitors.lookAtGate();
            case ACCESS -> access.enter();
            case LIMITS, LIMITS_AFTER_LOGIN -> limits.pay();
            case SWITCH -> access.checkSwitch();
            case CACHE -> cache.look();
            case DEGRADATION -> exempt ? Step.PROCEED : capacity().degrade();
            case WAITING_ROOM -> exempt ? Step.PROCEED : visitors.look(capacity());
            case BULKHEAD -> exempt ? Step.PROCEED : visitors.after(capacity().take(), capacity());
            case RUNNING, ENDED -> throw new IllegalStateException("the request has been answered");
          };
      if (!(outcome instanceof Step.Proceed)) {
        stage = at;
        if (at == Stage.LIMITS_AFTER_LOGIN && outcome instanceof Paused && capacity != null) {
          capacity.pause();
        }
        return follow(outcome);
      }
    }
    stage = at;
    return Step.PROCEED;
  }

  public Request request() {
    return call.request();
  }

  public Client client() {
    return call.client();
  }

  public Policy policy() {
    return call.policy();
  }

  /** Headers for the application's response. */
  public List<Header> headers() {
    return limits.headers();
  }

  /**
   * The waiting room's cookie, if the application's response must set it. No cache may keep that.
   */
  public @Nullable Header visitorCookie() {
    return visitors.cookie();
  }

  /** Where to offer the application's response, if the cache wants it. */
  public @Nullable Fill fill() {
    return cache.fill();
  }

  /** The application has answered with this status. */
  public void noteStatus(int status) {
    cache.noteStatus(status);
  }

  /** The application has thrown, or has answered with a status of 500 or above. */
  public void noteFailure() {
    ending.noteFailure();
    countPoolRefusal();
  }

  /** Whether some limit counts only failures, and so waits for {@link #noteAnswer}. */
  public boolean awaitsAnswer() {
    return stage == Stage.RUNNING && limits.awaitAnswer();
  }

  /** The request is about to end, and its client has stayed for this answer. */
  public void noteAnswer(int status, @Nullable String location) {
    if (status >= 500) {
      noteFailure();
    }
    if (awaitsAnswer()) {
      limits.noteAnswer(status, location);
    }
  }

  /** Whether some limit waits to be told the account. */
  public boolean awaitsAccount() {
    return limits.awaitAccount() && stage == Stage.RUNNING;
  }

  /**
   * The application's authentication has run: {@link #advance} now checks the limits that waited.
   */
  public void signIn(@Nullable String account) {
    limits.signIn(account);
    stage = Stage.LIMITS_AFTER_LOGIN;
  }

  /**
   * Charges the limits that waited for the account, for a request that was answered without them.
   *
   * @return whether they would have let it go at once
   */
  public boolean chargeAfterwards(String account) {
    limits.signIn(account);
    return limits.pay() instanceof Step.Proceed;
  }

  /** The calling thread begins a dispatch of the request. */
  public void enterThread() {
    withTicket(Ticket::enterThread);
  }

  /** The calling thread ends that dispatch. If the request is async, it no longer has a thread. */
  public void leaveThread(boolean async) {
    withTicket(ticket -> ticket.leaveThread(async));
  }

  /** Records the connections that the request borrows. Null if the request is exempt. */
  public @Nullable Borrower borrower() {
    return capacity == null ? null : capacity.borrower;
  }

  /** What to send in place of the application's failure, if a pool was its cause. */
  public @Nullable Reply poolFailure() {
    Refusal refusal = countPoolRefusal();
    return refusal == null ? null : replies().replacingFailure(refusal);
  }

  /**
   * The response is an event stream. Once it is committed, the request gives back its permits and
   * is charged only for its thread.
   */
  public void streams(BooleanSupplier committed) {
    CapacityStage held = capacity;
    if (held != null && stage != Stage.ENDED) {
      if (committed.getAsBoolean()) {
        held.withTicket(Ticket::stream);
      } else {
        call.enforcement().clock().after(LOOK_AGAIN_NANOS, () -> streams(committed));
      }
    }
  }

  /** Whether others are refused, or wait long, for the permit that it holds. Any thread may ask. */
  public boolean keepsOthersOut() {
    return capacity != null && capacity.keepsOthersOut();
  }

  /** Whether the wait that it was last told of is for a limit, and not for capacity or a page. */
  public boolean isDelayedByLimit() {
    return delayed;
  }

  /** The request was told to wait, but cannot, or no longer can. */
  public Reply stopWaiting(Reason reason) {
    return refuse(new Refused(byBulkhead(reason)));
  }

  /**
   * Frees all that the request holds. If it never ran, its limits also refund their charges. Safe
   * to call twice.
   */
  @Override
  public void close() {
    if (stage == Stage.RUNNING) {
      finish();
    } else if (stage != Stage.ENDED) {
      Refusal lastAwaited = awaitsCapacity ? byBulkhead(Reason.WAITED_TOO_LONG) : waits.awaited();
      withTicket(Ticket::abandon);
      giveAllBack();
      ending.abandoned(lastAwaited);
    }
  }

  private Replies replies() {
    return new Replies(call, limits, cache, visitors);
  }

  private CapacityStage capacity() {
    if (capacity == null) {
      capacity = new CapacityStage(call, lagNanos);
    }
    return capacity;
  }

  private @Nullable String bulkheadName() {
    return capacity == null ? null : capacity.bulkheadName();
  }

  private Refusal byBulkhead(Reason reason) {
    String name = requireNonNullElse(bulkheadName(), "waiting");
    Shortage shortage = capacity != null && reason.isOverload() ? capacity.shortage() : null;
    return new Refusal(Layer.BULKHEAD, name, reason, 0, shortage);
  }

  /**
   * Counts a failure that a pool has caused as that pool's refusal, even if the application writes
   * the response.
   */
  private @Nullable Refusal countPoolRefusal() {
    Refusal refusal = capacity == null ? null : capacity.borrower.refusal();
    if (refusal != null && stage != Stage.ENDED) {
      ending.refusedByPool(refusal);
    }
    return refusal;
  }

  private void withTicket(Consumer<Ticket> action) {
    if (capacity != null) {
      capacity.withTicket(action);
    }
  }

  private Step follow(Outcome outcome) {
    delayed = outcome instanceof Paused;
    awaitsCapacity = outcome instanceof Step.Wait && stage == Stage.BULKHEAD;
    if (outcome instanceof Step.Wait queued) {
      return waits.queue(queued);
    }
    if (outcome instanceof Paused paused) {
      Step.Wait pause = waits.pause(paused);
      return pause != null ? pause : follow(new Refused(paused.otherwise()));
    }
    if (outcome instanceof Step.Answer answered) {
      limits.noteAnswer(answered.reply().status(), null);
      finish();
      return new Step.Answer(replies().answering(answered.reply()));
    }
    return new Step.Answer(refuse((Refused) outcome));
  }

  private Reply refuse(Refused refused) {
    giveAllBack();
    ending.refused(refused);
    return replies().refusing(refused.refusal());
  }

  private void finish() {
    stage = Stage.ENDED;
    long latencyNanos = call.waitedNanos() + lagNanos;
    if (capacity != null) {
      capacity.finish();
    }
    limits.close();
    cache.close();
    ending.answered(bulkheadName(), latencyNanos);
  }

  private void giveAllBack() {
    stage = Stage.ENDED;
    withTicket(Ticket::close);
    waits.cutShort();
    cache.close();
    limits.refund();
    access.giveBack();
  }
}
