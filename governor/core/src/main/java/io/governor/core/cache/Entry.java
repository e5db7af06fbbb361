package io.governor.core.cache;

/** What the cache holds under a key. */
sealed interface Entry permits Page, Variants, Entry.Uncacheable {
  /** How long it is of any use, from when it is stored. */
  long lifeNanos();

  int bytes();

  /** The last response could not be kept, so the next is not worth waiting for. */
  record Uncacheable() implements Entry {
    @Override
    public long lifeNanos() {
      return 10_000_000_000L;
    }

    @Override
    public int bytes() {
      return 0;
    }
  }
}
