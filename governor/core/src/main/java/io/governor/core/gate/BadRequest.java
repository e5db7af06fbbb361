package io.governor.core.gate;

import io.governor.core.http.Header;
import io.governor.core.http.Json;
import io.governor.core.http.Reply;
import java.util.List;
import java.util.Map;

/** A request that does not follow the gates' protocol. The message is for its sender. */
final class BadRequest extends Exception {
  private static final long serialVersionUID = 1L;

  BadRequest(String detail) {
    super(detail, null, /* enableSuppression= */ false, /* writableStackTrace= */ false);
  }

  Reply reply() {
    return new Reply(
        400,
        List.of(new Header("Content-Type", "application/problem+json"), Header.NO_STORE),
        Json.bytes(Map.of("title", "Bad request", "status", 400, "detail", "" + getMessage())));
  }
}
