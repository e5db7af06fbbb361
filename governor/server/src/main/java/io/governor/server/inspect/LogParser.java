package io.governor.server.inspect;

import io.governor.core.client.Address;
import io.governor.core.http.PlainRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the lines of one format of access log. Not thread-safe. */
interface LogParser {
  sealed interface Parsed {}

  /**
   * One request.
   *
   * @param others the addresses that the line holds beside the peer's
   * @param length of its line
   */
  record LoggedRequest(
      LogTime time,
      PlainRequest request,
      @Nullable String user,
      List<OtherAddress> others,
      int length)
      implements Parsed {}

  /**
   * A line that gives no request. The reason quotes none of it, since it may hold a secret.
   *
   * @param misfit whether the format is at fault, and not a client that sent nonsense
   */
  record Unreadable(String why, boolean misfit) implements Parsed {
    static Unreadable misfit(String why) {
      return new Unreadable(why, true);
    }
  }

  /** An address that may be the visitor's, and the field that holds it. */
  record OtherAddress(Field field, Address address) {}

  /** The line has no space at either end. */
  Parsed parse(String line);
}
