package io.governor.core.policy;

/** What degradation acts on: the bulkheads' own signal, or the operator's word. */
public enum Pressure {
  AUTO,
  ALWAYS,
  NEVER
}
