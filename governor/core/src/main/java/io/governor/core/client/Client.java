package io.governor.core.client;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Who sent a request.
 *
 * @param address the peer's, or the one that a trusted proxy reports
 * @param account in lower case; null if there is none, or it is not known yet
 * @param proxied whether the peer is a trusted proxy
 */
public record Client(Address address, @Nullable String account, boolean proxied) {
  /** The same client under an account. Case and surrounding space do not make a new one. */
  public Client signedInAs(@Nullable String name) {
    return name == null || name.isBlank()
        ? this
        : new Client(address, name.strip().toLowerCase(Locale.ROOT), proxied);
  }
}
