package io.governor.core.http;

import io.governor.core.conf.Units;
import io.governor.core.conf.Words;
import org.jspecify.annotations.Nullable;

/**
 * Why a request is turned away, and when it may come back.
 *
 * @param rule the name that the conf gives the limit, bulkhead, gate or route
 * @param detail for the operator; the client is not told
 */
public record Refusal(
    Layer layer, String rule, Reason reason, long retryAfterNanos, @Nullable Detail detail) {

  /** What exactly refuses, where the rule's name does not tell. No part is from a request. */
  public interface Detail {
    String refuser(String rule);
  }

  /** The kinds of refusal, each with its status. */
  public enum Reason {
    BAD_FIELD(400),
    DENIED(403),
    NOT_FOUND(404),
    GATE_CLOSED(403),
    WRONG_ANSWER(403),
    BAD_PASS(403),
    OVER_RATE(429),
    TOO_MANY_AT_ONCE(429),
    BANNED(429),
    NEVER_FITS(413),
    PATH_TOO_LONG(414),
    SWITCHED_OFF(503),
    SHED(503),
    IN_LINE(503),
    LINE_CLOSED(503),
    QUEUE_FULL(503),
    WAITED_TOO_LONG(503),
    UNAVAILABLE(503);

    private final int status;

    Reason(int status) {
      this.status = status;
    }

    public int status() {
      return status;
    }

    /** Whether the same request can succeed later. */
    public boolean isTemporary() {
      return status == 429 || status == 503;
    }

    /** Whether the cause is lack of capacity, which {@code overload-status} gives a status. */
    public boolean isOverload() {
      return this == SHED
          || this == IN_LINE
          || this == LINE_CLOSED
          || this == QUEUE_FULL
          || this == WAITED_TOO_LONG;
    }
  }

  public Refusal(Layer layer, String rule, Reason reason, long retryAfterNanos) {
    this(layer, rule, reason, retryAfterNanos, null);
  }

  /** How the dashboard and the logs name what refuses: {@code limit api} or {@code pool main}. */
  public String refuser() {
    if (detail != null) {
      return detail.refuser(rule);
    }
    return layer == Layer.WAITING_ROOM ? rule : (Words.of(layer) + " " + rule).strip();
  }

  /** Rounded up, so that a client which waits this long is not early. */
  public long retryAfterSeconds() {
    return Units.wholeSeconds(retryAfterNanos);
  }
}
