package io.governor.core.gate;

import io.governor.core.http.Refusal;

/** What a gate gives: the thing that was asked for, or a refusal. */
public sealed interface Ruling<T> {
  record Granted<T>(T value) implements Ruling<T> {}

  record Refused<T>(Refusal refusal) implements Ruling<T> {}
}
