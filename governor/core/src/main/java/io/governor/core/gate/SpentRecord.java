package io.governor.core.gate;

import java.time.Instant;

/** Remembers the answers and passes that have been used, until they expire. Thread-safe. */
public interface SpentRecord {
  /** What came of an attempt to spend. */
  enum Outcome {
    ACCEPTED,
    /** Used up, expired, or issued before the record began, so that it may have been used. */
    SPENT,
    /** The record is full or out of reach. Nothing was spent. */
    UNAVAILABLE
  }

  /** Counts one use of the token with this id, if it has had fewer than {@code uses}. */
  Outcome spend(String id, int uses, Instant issued, Instant expires);

  /** Takes back one accepted use. */
  void giveBack(String id);
}
