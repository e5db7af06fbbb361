package io.governor.redis;

import org.jspecify.annotations.Nullable;

/** The way to Redis through whichever session is current. Without one, it answers at once. */
final class CurrentSession {
  private volatile @Nullable Session session;

  void use(Session opened) {
    session = opened;
  }

  @Nullable Session session() {
    return session;
  }

  /** The answer, or null if Redis is out of reach. */
  @Nullable Answer ask(Call call) {
    Session current = session;
    return current == null ? null : current.ask(call);
  }

  /** Sends a call without waiting for it. False if Redis is known to be out of reach. */
  boolean tell(Call call) {
    Session current = session;
    return current != null && current.tell(call);
  }
}
