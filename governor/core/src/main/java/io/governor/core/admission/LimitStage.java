package io.governor.core.admission;

import static java.util.Objects.requireNonNullElse;

import io.governor.core.admission.Outcome.Paused;
import io.governor.core.admission.Outcome.Refused;
import io.governor.core.client.Client;
import io.governor.core.client.Origins;
import io.governor.core.conf.Mode;
import io.governor.core.http.Header;
import io.governor.core.http.Layer;
import io.governor.core.http.Refusal;
import io.governor.core.http.Refusal.Reason;
import io.governor.core.http.Request;
import io.governor.core.limit.Bans;
import io.governor.core.limit.Charge;
import io.governor.core.limit.Failures;
import io.governor.core.limit.LimitRule;
import io.governor.core.limit.Quota;
import io.governor.core.policy.Cost;
import io.governor.core.policy.Plan.Toll;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One request's dealings with its limits. It pays all of them or none. */
final class LimitStage {
  private record Payment(Toll toll, Charge charge, boolean mayWait) {
    boolean isEnforced() {
      return toll.limit().mode() == Mode.ENFORCE;
    }

    String policyItems() {
      return toll.route().cost().isInBytes() ? charge.policyItemsInBytes() : charge.policyItems();
    }
  }

  private final Call call;
  private final List<Payment> payments = new ArrayList<>(2);

  private Client client;
  private List<Toll> due;
  private List<Toll> dueOnceSignedIn = List.of();
  private List<Toll> dueAsPreflight = List.of();
  private boolean mayBeBarredOnceSignedIn;
  private @Nullable Refusal barred;
  private boolean begun;
  private boolean hasWaited;
  private boolean refunded;

  LimitStage(Call call) {
    this.call = call;
    client = call.client();
    mayBeBarredOnceSignedIn = Barring.awaitsLogin(call.enforcement());
    due = call.policy().tollsFor(call.plan(), call.request(), client);
    if (!due.isEmpty() && Origins.isPreflight(call.request())) {
      // A limit on failures gives a true preflight its charge back, and a guess cannot pose as one.
      dueAsPreflight = due.stream().filter(toll -> toll.limit().failures() == null).toList();
      due.removeAll(dueAsPreflight);
    }
    if (!due.isEmpty() && !call.policy().limitsAfterLogin().isEmpty()) {
      dueOnceSignedIn =
          due.stream()
              .filter(toll -> call.policy().limitsAfterLogin().contains(toll.limit().name()))
              .toList();
      due.removeAll(dueOnceSignedIn);
    }
  }

  boolean awaitAccount() {
    return mayBeBarredOnceSignedIn || !dueOnceSignedIn.isEmpty();
  }

  /** Makes the limits that waited for the account fall due. */
  void signIn(@Nullable String account) {
    client = client.signedInAs(account);
    barred =
        mayBeBarredOnceSignedIn
            ? Barring.afterLogin(call.enforcement(), call.request(), client)
            : null;
    mayBeBarredOnceSignedIn = false;
    due = dueOnceSignedIn;
    dueOnceSignedIn = List.of();
  }

  /**
   * Charges every limit that is due, even after one has refused: the longest wait is the answer.
   */
  Outcome pay() {
    if (barred != null) {
      return new Refused(
          barred, () -> requireNonNullElse(client.account(), client.address().key()));
    }
    if (!begun) {
      begun = true;
      Refusal refusal = payForPreflight();
      refusal = refusal != null ? refusal : checkFields();
      if (refusal != null) {
        return new Refused(refusal);
      }
    }
    if (due.isEmpty()) {
      return Outcome.PASSED;
    }
    int paidBefore = payments.size();
    long waitedNanos = hasWaited ? call.waitedNanos() : 0;
    for (Toll toll : due) {
      payments.add(charge(toll, waitedNanos));
    }
    List<Payment> attempt = payments.subList(paidBefore, payments.size());
    Outcome refusal = refusalOf(attempt);
    if (refusal != null) {
      return refusal;
    }
    due = List.of();
    return delayOf(attempt);
  }

  /** The RateLimit headers of the limits that are enforced. A refunded charge tells no balance. */
  List<Header> headers() {
    String state = "";
    String policy = "";
    for (Payment payment : payments) {
      if (payment.isEnforced()) {
        boolean outdated = refunded && payment.charge().refusal() == null;
        state = join(state, outdated ? "" : payment.charge().rateLimitItems());
        policy = join(policy, payment.policyItems());
      }
    }
    if (policy.isEmpty()) {
      return List.of();
    }
    var described = new Header("RateLimit-Policy", policy);
    return state.isEmpty()
        ? List.of(described)
        : List.of(new Header("RateLimit", state), described);
  }

  boolean awaitAnswer() {
    for (Payment payment : payments) {
      if (payment.toll().limit().failures() != null) {
        return true;
      }
    }
    return false;
  }

  /** The request has its answer. A limit that counts only failures gives back what was none. */
  void noteAnswer(int status, @Nullable String location) {
    for (Payment payment : payments) {
      Failures failures = payment.toll().limit().failures();
      if (failures != null && !failures.include(call.request(), status, location)) {
        payment.charge().refund();
      }
    }
  }

  void refund() {
    refunded = true;
    payments.forEach(payment -> payment.charge().refund());
  }

  void close() {
    payments.forEach(payment -> payment.charge().close());
  }

  /** Reads the body for all limits now, since those that wait for the login would find it gone. */
  private @Nullable Refusal checkFields() {
    for (List<Toll> limits : List.of(due, dueOnceSignedIn)) {
      for (Toll toll : limits) {
        Reason fault = toll.limit().key().faultIn(call.request());
        if (fault != null) {
          var refusal = new Refusal(Layer.LIMIT, toll.limit().name(), fault, 0);
          if (stands(refusal, toll)) {
            return refusal;
          }
        }
      }
    }
    return null;
  }

  private @Nullable Refusal payForPreflight() {
    for (Toll toll : dueAsPreflight) {
      Refusal refusal =
          call.enforcement().limiter(toll.limit().name()).spendPreflight(client.address());
      if (refusal != null && stands(refusal, toll)) {
        return refusal;
      }
    }
    return null;
  }

  /** In a dry run, a refusal is only counted. */
  private boolean stands(Refusal refusal, Toll toll) {
    if (toll.limit().mode() == Mode.DRY_RUN) {
      call.letThrough(refusal);
    }
    return toll.limit().mode() == Mode.ENFORCE;
  }

  private Payment charge(Toll toll, long waitedNanos) {
    LimitRule limit = toll.limit();
    Request request = call.request();
    String route = toll.route().name();
    Quota quota = limit.quotaFor(request, client, route);
    long mayWaitNanos = Math.max(0, quota.waitNanos() - waitedNanos);
    // A body of unknown length could be of any, so it pays the most that one can.
    long cost = toll.cost() == Cost.UNKNOWN ? quota.capacity() : toll.cost();
    String key = limit.key().of(request, client, route);
    Charge charge = call.enforcement().limiter(limit.name()).charge(key, quota, cost, mayWaitNanos);
    return new Payment(toll, charge, mayWaitNanos > 0);
  }

  /** If any limit refused, gives the others back, and tells whether to ask again or to give up. */
  private @Nullable Outcome refusalOf(List<Payment> attempt) {
    Refused worst = null;
    boolean mayAskAgain = true;
    for (Payment payment : attempt) {
      Refusal refusal = payment.charge().refusal();
      if (refusal != null && payment.isEnforced()) {
        mayAskAgain &= payment.mayWait() && refusal.reason() == Reason.TOO_MANY_AT_ONCE;
        if (worst == null || outlasts(refusal, worst.refusal())) {
          worst = new Refused(refusal, () -> shownKey(payment));
        }
      }
    }
    if (worst == null) {
      return null;
    }
    attempt.forEach(payment -> payment.charge().refund());
    if (!mayAskAgain) {
      attempt.forEach(this::noteOffence);
      return worst;
    }
    attempt.clear();
    hasWaited = true;
    return new Paused(worst.refusal().retryAfterNanos(), worst.refusal());
  }

  /** The longest delay that a limit asks for. A dry run's refusals and delays are only counted. */
  private Outcome delayOf(List<Payment> attempt) {
    Observer observer = call.enforcement().observer();
    Paused longest = null;
    for (Payment payment : attempt) {
      Refusal dryRefusal = payment.charge().refusal();
      long nanos = payment.charge().delayNanos();
      String limit = payment.toll().limit().name();
      if (dryRefusal != null) {
        observer.refused(dryRefusal, true, () -> shownKey(payment));
        noteOffence(payment);
      } else if (nanos > 0) {
        observer.delayed(limit, !payment.isEnforced());
        if (payment.isEnforced() && (longest == null || nanos > longest.nanos())) {
          longest = new Paused(nanos, new Refusal(Layer.LIMIT, limit, Reason.OVER_RATE, nanos));
        }
      }
    }
    return longest == null ? Outcome.PASSED : longest;
  }

  private void noteOffence(Payment payment) {
    Bans bans = call.enforcement().limiter(payment.toll().limit().name()).bans();
    if (bans != null && payment.charge().refusal() != null) {
      bans.noteRefusal(call.request(), client, call.policy().clients());
    }
  }

  private String shownKey(Payment payment) {
    Toll toll = payment.toll();
    return toll.limit().key().shown(call.request(), client, toll.route().name());
  }

  private static boolean outlasts(Refusal one, Refusal other) {
    return other.reason() != Reason.NEVER_FITS
        && (one.reason() == Reason.NEVER_FITS || one.retryAfterNanos() > other.retryAfterNanos());
  }

  private static String join(String list, String items) {
    return list.isEmpty() ? items : items.isEmpty() ? list : list + ", " + items;
  }
}
