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
final class Tolls {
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
  private final boolean isPreflight;
  private Client client;
  private List<Toll> due;
  private List<Toll> dueOnceSignedIn = List.of();
  private boolean mayBeBarredOnceSignedIn;
  private @Nullable Refusal barred;
  private boolean fieldsChecked;
  private boolean hasWaited;
  private boolean refunded;

  Tolls(Call call) {
    this.call = call;
    client = call.client();
    mayBeBarredOnceSignedIn = call.policy().deniesAfterLogin();
    due = call.policy().tollsFor(call.plan(), call.request(), client);
    isPreflight = !due.isEmpty() && Origins.isPreflight(call.request());
    if (!isPreflight && !due.isEmpty() && !call.policy().limitsAfterLogin().isEmpty()) {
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
    barred = mayBeBarredOnceSignedIn ? Entrance.bar(call.layers(), call.request(), client) : null;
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
    Refusal badField = fieldsChecked || isPreflight ? null : checkFields();
    if (badField != null) {
      return new Refused(badField);
    }
    if (due.isEmpty()) {
      return Outcome.PASSED;
    }
    if (isPreflight) {
      return payForPreflight();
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
    fieldsChecked = true;
    for (List<Toll> tolls : List.of(due, dueOnceSignedIn)) {
      for (Toll toll : tolls) {
        Reason fault = toll.limit().key().faultIn(call.request());
        if (fault != null) {
          var refusal = new Refusal(Layer.LIMIT, toll.limit().name(), fault, 0);
          if (toll.limit().mode() == Mode.ENFORCE) {
            return refusal;
          }
          call.letThrough(refusal);
        }
      }
    }
    return null;
  }

  private Outcome payForPreflight() {
    for (Toll toll : due) {
      Refusal refusal = call.layers().limiter(toll.limit().name()).spendPreflight(client.address());
      if (refusal != null) {
        return toll.limit().mode() == Mode.ENFORCE
            ? new Refused(refusal)
            : call.letThrough(refusal);
      }
    }
    return Outcome.PASSED;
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
    Charge charge = call.layers().limiter(limit.name()).charge(key, quota, cost, mayWaitNanos);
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
      return worst;
    }
    attempt.clear();
    hasWaited = true;
    return new Paused(worst.refusal().retryAfterNanos(), worst.refusal());
  }

  /** The longest delay that a limit asks for. A dry run's refusals and delays are only counted. */
  private Outcome delayOf(List<Payment> attempt) {
    Observer observer = call.layers().observer();
    Paused longest = null;
    for (Payment payment : attempt) {
      Refusal dryRefusal = payment.charge().refusal();
      long nanos = payment.charge().delayNanos();
      String limit = payment.toll().limit().name();
      if (dryRefusal != null) {
        observer.refused(dryRefusal, true, () -> shownKey(payment));
      } else if (nanos > 0) {
        observer.delayed(limit, !payment.isEnforced());
        if (payment.isEnforced() && (longest == null || nanos > longest.nanos())) {
          longest = new Paused(nanos, new Refusal(Layer.LIMIT, limit, Reason.OVER_RATE, nanos));
        }
      }
    }
    return longest == null ? Outcome.PASSED : longest;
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
