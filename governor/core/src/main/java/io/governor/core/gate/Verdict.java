package io.governor.core.gate;

import io.governor.core.http.Refusal;

/** What a gate gives: the thing that was asked for, or a refusal. */
public sealed interface Verdict<T> {
  record Granted<T>(T value) implements Verdict<T> {}

  record Refused<T>(Refusal refusal) implements Verdict<T> {}
}
