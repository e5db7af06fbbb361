package io.governor.core.gate;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.governor.core.http.Json;
import io.governor.core.http.Parameters;
import io.governor.core.http.Request;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a client sends back for a challenge. A part that it left out is empty. */
record Answer(String token, String text) {
  private static final int LONGEST_BODY = 1024;

  static boolean isInBody(Request request) {
    return request.contentLength() != 0 && request.queryValues("token").isEmpty();
  }

  static Answer inQuery(Request request) {
    return ofForm(request.rawQuery());
  }

  /** Reads JSON or a form, whatever type the request declares. Blocks until the body is there. */
  static Answer inBody(Request request) throws BadRequest {
    try {
      byte[] bytes = request.body().readNBytes(LONGEST_BODY + 1);
      if (bytes.length > LONGEST_BODY) {
        throw new BadRequest("An answer has up to " + LONGEST_BODY + " bytes.");
      }
      String body = new String(bytes, UTF_8).strip();
      if (!body.startsWith("{")) {
        return ofForm(body);
      }
      Map<String, Object> fields = Json.fields(body);
      return new Answer(
          Objects.toString(fields.get("token"), ""), Objects.toString(fields.get("answer"), ""));
    } catch (IOException unreadable) {
      throw new BadRequest("The body is not like {\"token\": \"...\", \"answer\": \"...\"}.");
    }
  }

  private static Answer ofForm(@Nullable String form) {
    return new Answer(
        String.join(",", Parameters.ofQuery(form, "token")),
        String.join(",", Parameters.ofQuery(form, "answer")));
  }
}
