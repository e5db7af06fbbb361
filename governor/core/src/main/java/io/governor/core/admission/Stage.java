package io.governor.core.admission;

/** The layers in the order in which a request meets them, and then its two last states. */
enum Stage {
  LINE_AT_GATE,
  ACCESS,
  LIMITS,
  SWITCH,
  CACHE,
  DEGRADATION,
  WAITING_ROOM,
  BULKHEAD,
  LIMITS_AFTER_LOGIN,
  RUNNING,
  ENDED;

  Stage next() {
    return switch (this) {
      case LINE_AT_GATE -> ACCESS;
      case ACCESS -> LIMITS;
      case LIMITS -> SWITCH;
      case SWITCH -> CACHE;
      case CACHE -> DEGRADATION;
      case DEGRADATION -> WAITING_ROOM;
      case WAITING_ROOM, LIMITS_AFTER_LOGIN -> BULKHEAD;
      case BULKHEAD, RUNNING, ENDED -> RUNNING;
    };
  }
}
