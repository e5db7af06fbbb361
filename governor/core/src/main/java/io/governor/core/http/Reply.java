package io.governor.core.http;

import java.util.ArrayList;
import java.util.List;

/**
 * A whole response that Governor sends in the application's place. The adapter adds the length, and
 * leaves the body out for HEAD. Replies are shared between requests: nobody changes the body.
 */
@SuppressWarnings("ArrayRecordComponent") // Sent as it is, never copied or compared.
public record Reply(int status, List<Header> headers, byte[] body) {
  /** This reply with more headers. */
  public Reply with(List<Header> more) {
    if (more.isEmpty()) {
      return this;
    }
    var all = new ArrayList<Header>(headers.size() + more.size());
    all.addAll(headers);
    all.addAll(more);
    return new Reply(status, all, body);
  }

  public Reply without(String header) {
    return new Reply(status, headers.stream().filter(h -> !h.name().equals(header)).toList(), body);
  }
}
