package io.governor.tomcat.connection;

import io.governor.core.admission.Enforcement;
import io.governor.core.client.Address;
import io.governor.core.http.Layer;
import io.governor.core.http.Refusal;
import io.governor.core.http.Refusal.Reason;
import java.net.SocketTimeoutException;

/** What the connection layer refuses or closes for, under the name that the meters show. */
enum Violation {
  OVER_CAP("max-connections-per-address", Reason.TOO_MANY_AT_ONCE),
  CROWDING("max-connections", Reason.SHED),
  SLOW_HEADERS("header-deadline", Reason.WAITED_TOO_LONG),
  SLOW_BODY("min-rate.body", Reason.WAITED_TOO_LONG),
  SLOW_READING("min-rate.response", Reason.WAITED_TOO_LONG),
  TOO_MANY_UPLOADS("uploads", Reason.QUEUE_FULL);

  private static final long RETRY_NANOS = 5_000_000_000L;

  private final String rule;
  private final Reason reason;

  Violation(String rule, Reason reason) {
    this.rule = rule;
    this.reason = reason;
  }

  /** What the application's read throws. Tomcat answers a timeout with 408. */
  static SocketTimeoutException slowBody() {
    return new SocketTimeoutException("the client sends too slowly: see server.min-rate");
  }

  /** Counts it against the address, and returns it as a refusal. */
  Refusal report(Address address, Enforcement enforcement) {
    var refusal = new Refusal(Layer.CONNECTION, rule, reason, RETRY_NANOS);
    enforcement.observer().refused(refusal, false, address::key);
    return refusal;
  }
}
