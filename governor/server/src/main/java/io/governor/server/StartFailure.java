package io.governor.server;

import org.jspecify.annotations.Nullable;

/** Why a command could not do its work, in words fit to print. */
final class StartFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  StartFailure(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
