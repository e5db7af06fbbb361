package io.governor.core.admission;

import static java.util.Objects.requireNonNullElse;

import io.governor.core.admission.Payments.Payment;
import io.governor.core.client.Client;
import io.governor.core.client.Origins;
import io.governor.core.http.Header;
import io.governor.core.http.Layer;
import io.governor.core.http.Outcome;
import io.governor.core.http.Outcome.Refused;
import io.governor.core.http.Refusal;
import io.governor.core.http.Refusal.Reason;
import io.governor.core.limit.Failures;
import io.governor.core.limit.LimitRule;
import io.governor.core.limit.Limiter;
import io.governor.core.policy.Plan.AppliedLimit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Charges one request to its limits. It pays all of them or none. */
final class LimitStage {
  private final Call call;
  private final Payments<RequestDemand> payments;

  private Client client;
  private List<AppliedLimit> due;
  private List<AppliedLimit> dueOnceSignedIn = List.of();
  private List<AppliedLimit> dueAsPreflight = List.of();
  private boolean mayBeBarredOnceSignedIn;
  private @Nullable Refusal barred;
  private boolean begun;

  private boolean refunded;

  LimitStage(Call call) {
    this.call = call;
    client = call.client();
    payments = new Payments<>(call.observer(), call.enforcement().clock(), call.arrivedAt());
    mayBeBarredOnceSignedIn = Blocklist.awaitsLogin(call.enforcement());
    due = call.policy().limitsFor(call.plan(), call.request(), client);
    if (!due.isEmpty() && Origins.isPreflight(call.request())) {
      // A limit that counts failures charges a preflight like any request. A true preflight gets
      // its charge back, and a password guess gains nothing by posing as one.
      dueAsPreflight = due.stream().filter(applied -> applied.limit().failures() == null).toList();
      due.removeAll(dueAsPreflight);
    }
    if (!due.isEmpty() && !call.policy().limitsAfterLogin().isEmpty()) {
      dueOnceSignedIn =
          due.stream()
              .filter(applied -> call.policy().limitsAfterLogin().contains(applied.limit().name()))
              .toList();
      due.removeAll(dueOnceSignedIn);
    }
  }

  boolean awaitAccount() {
    return mayBeBarredOnceSignedIn || !dueOnceSignedIn.isEmpty();
  }

  /** Notes the account. The next {@link #pay} charges the limits that waited for it. */
  void signIn(@Nullable String account) {
    client = client.signedInAs(account);
    barred =
        mayBeBarredOnceSignedIn
            ? Blocklist.afterLogin(call.enforcement(), call.request(), client)
            : null;
    mayBeBarredOnceSignedIn = false;
    due = dueOnceSignedIn;
    dueOnceSignedIn = List.of();
  }

  /** Pays the limits that are due. After a pause, ask again. */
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
    if (!due.isEmpty()) {
      var demands = new ArrayList<RequestDemand>(due.size());
      for (AppliedLimit applied : due) {
        if (!Blocklist.wouldBar(call.enforcement(), applied.limit(), call.request(), client)) {
          demands.add(demandOf(applied));
        }
      }
      payments.owe(demands);
      due = List.of();
    }
    return payments.pay();
  }

  /**
   * The RateLimit headers of the limits that are enforced. What is left of a limit is omitted after
   * a refund, which has made that figure wrong.
   */
  List<Header> headers() {
    String state = "";
    String policy = "";
    for (Payment<RequestDemand> payment : payments.made()) {
      if (payment.isEnforced()) {
        boolean outdated = refunded && payment.charge().refusal() == null;
        state = join(state, outdated ? "" : payment.charge().rateLimitItems());
        policy = join(policy, policyItemsOf(payment));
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
    for (Payment<RequestDemand> payment : payments.made()) {
      if (payment.demand().applied().limit().failures() != null) {
        return true;
      }
    }
    return false;
  }

  /**
   * The request has its answer. If that is no failure, the limits that count only failures refund
   * their charges.
   */
  void noteAnswer(int status, @Nullable String location) {
    for (Payment<RequestDemand> payment : payments.made()) {
      Failures failures = payment.demand().applied().limit().failures();
      if (failures != null && !failures.include(call.request(), status, location)) {
        payment.charge().refund();
      }
    }
  }

  void refund() {
    refunded = true;
    payments.refund();
  }

  void close() {
    payments.close();
  }

  /** Reads the body for all limits now, since those that wait for the login would find it gone. */
  private @Nullable Refusal checkFields() {
    for (List<AppliedLimit> limits : List.of(due, dueOnceSignedIn)) {
      for (AppliedLimit applied : limits) {
        Reason fault = applied.limit().key().faultIn(call.request());
        if (fault != null) {
          var refusal = new Refusal(Layer.LIMIT, applied.limit().name(), fault, 0);
          if (!call.isWaived(refusal, applied.limit().mode())) {
            return refusal;
          }
        }
      }
    }
    return null;
  }

  private @Nullable Refusal payForPreflight() {
    for (AppliedLimit applied : dueAsPreflight) {
      Refusal refusal =
          call.enforcement().limiter(applied.limit().name()).spendPreflight(client.address());
      if (refusal != null && !call.isWaived(refusal, applied.limit().mode())) {
        return refusal;
      }
    }
    return null;
  }

  private RequestDemand demandOf(AppliedLimit applied) {
    LimitRule limit = applied.limit();
    Limiter limiter = call.enforcement().limiter(limit.name());
    return RequestDemand.of(
        applied, limiter, limit.mode(), call.request(), client, call.policy().clients());
  }

  private static String policyItemsOf(Payment<RequestDemand> payment) {
    boolean inBytes = payment.demand().applied().route().cost().isInBytes();
    return inBytes ? payment.charge().policyItemsInBytes() : payment.charge().policyItems();
  }

  private static String join(String list, String items) {
    return list.isEmpty() ? items : items.isEmpty() ? list : list + ", " + items;
  }
}
