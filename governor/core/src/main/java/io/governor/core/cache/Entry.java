package io.governor.core.cache;

import java.util.List;

/** What the cache holds under a key. */
sealed interface Entry permits Page, Entry.Varies, Entry.Unkept {
  /** How long it is of any use, from when it is stored. */
  long lifeNanos();

  int bytes();

  /** The page differs by these request headers. Equal only to itself. */
  final class Varies implements Entry {
    private final List<String> names;

    Varies(List<String> names) {
      this.names = names;
    }

    List<String> names() {
      return names;
    }

    /** Its variants expire each at its own time, so it stays until its room is needed. */
    @Override
    public long lifeNanos() {
      return Long.MAX_VALUE;
    }

    @Override
    public int bytes() {
      return names.stream().mapToInt(name -> 48 + name.length()).sum();
    }
  }

  /** The last response could not be kept, so the next is not worth waiting for. */
  record Unkept() implements Entry {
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
