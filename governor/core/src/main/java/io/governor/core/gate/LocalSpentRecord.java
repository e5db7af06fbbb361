package io.governor.core.gate;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Arrays;

/**
 * A spent record in this process's memory. It knows nothing of the time before it was made, so it
 * takes every older token for spent. When it is full it refuses, until entries expire.
 *
 * <p>An entry is two longs in a flat table: the id's hash, and the expiry with the count of uses.
 * Two ids with one hash would share their uses, which errs towards refusing. Ids come from
 * signatures, so nobody can choose them to collide.
 */
public final class LocalSpentRecord implements SpentRecord {
  private static final int SHARDS = 64;
  private static final int USE_BITS = 16;
  private static final long USE_MASK = (1 << USE_BITS) - 1;

  /** A table is at most half full, so an entry takes two slots of 16 bytes. */
  private static final int BYTES_PER_ENTRY = 32;

  private final Hasher64 hasher = Hashing.komihash5_0();
  private final Shard[] shards = new Shard[SHARDS];
  private final InstantSource clock;
  private final long beganMillis;

  /** A record that grows as needed, to a sixteenth of the heap at most. */
  public LocalSpentRecord(InstantSource clock, long heapBytes) {
    this.clock = clock;
    beganMillis = clock.millis();
    long perShard = heapBytes / 16 / BYTES_PER_ENTRY / SHARDS;
    int capacity = (int) Math.max(1, Math.min(1 << 17, perShard));
    Arrays.setAll(shards, i -> new Shard(capacity));
  }

  @Override
  public Outcome spend(String id, int uses, Instant issued, Instant expires) {
    if (issued.toEpochMilli() < beganMillis) {
      return Outcome.SPENT;
    }
    long hash = hash(id);
    return shardOf(hash).spend(hash, uses, expires.toEpochMilli(), clock.millis());
  }

  @Override
  public void giveBack(String id) {
    long hash = hash(id);
    shardOf(hash).giveBack(hash);
  }

  /** Never zero, which marks a free slot. */
  private long hash(String id) {
    return hasher.hashCharsToLong(id) | 1;
  }

  private Shard shardOf(long hash) {
    return shards[(int) (hash >>> 1) & (SHARDS - 1)];
  }

  /** A table with linear probing. Entries leave only when it is rebuilt. */
  private static final class Shard {
    private static final int LEAST_ROOM = 16;
    private static final long SWEEP_PAUSE_MILLIS = 1_000;

    private final int capacity;
    private long[] table = new long[0];
    private int room;
    private long sweptAtMillis;

    /** Never goes back, so that a clock that does cannot revive a forgotten token. */
    private long latestForgottenMillis;

    Shard(int capacity) {
      this.capacity = capacity;
      rebuild(0);
    }

    synchronized Outcome spend(long hash, int uses, long expiresMillis, long nowMillis) {
      if (expiresMillis <= Math.max(nowMillis, latestForgottenMillis)) {
        return Outcome.SPENT;
      }
      int at = find(hash);
      if (table[at] == 0) {
        if (room == 0 && !makeRoom(nowMillis)) {
          return Outcome.UNAVAILABLE;
        }
        at = add(hash, expiresMillis << USE_BITS);
      }
      if ((table[at + 1] & USE_MASK) >= uses) {
        return Outcome.SPENT;
      }
      table[at + 1]++;
      return Outcome.ACCEPTED;
    }

    synchronized void giveBack(long hash) {
      int at = find(hash);
      if ((table[at + 1] & USE_MASK) > 0) {
        table[at + 1]--;
      }
    }

    /** A full table is swept once a second at most, so that refusing stays cheap. */
    private boolean makeRoom(long nowMillis) {
      if (table.length / 4 < capacity
          || Math.abs(nowMillis - sweptAtMillis) >= SWEEP_PAUSE_MILLIS) {
        rebuild(nowMillis);
      }
      return room > 0;
    }

    private void rebuild(long nowMillis) {
      long[] old = table;
      int live = 0;
      for (int i = 1; i < old.length; i += 2) {
        live += isLive(old[i], nowMillis) ? 1 : 0;
      }
      room = Math.min(capacity, Math.max(LEAST_ROOM, 2 * live));
      table = new long[4 * room];
      for (int i = 1; i < old.length; i += 2) {
        if (isLive(old[i], nowMillis)) {
          add(old[i - 1], old[i]);
        } else if ((old[i] & USE_MASK) > 0) {
          latestForgottenMillis = Math.max(latestForgottenMillis, old[i] >>> USE_BITS);
        }
      }
      sweptAtMillis = nowMillis;
    }

    private static boolean isLive(long entry, long nowMillis) {
      return (entry & USE_MASK) > 0 && entry >>> USE_BITS > nowMillis;
    }

    private int add(long hash, long entry) {
      int at = find(hash);
      table[at] = hash;
      table[at + 1] = entry;
      room--;
      return at;
    }

    /** The index of the hash, or of the free slot where it belongs. */
    private int find(long hash) {
      int at = 2 * (int) (((hash >>> 32) * (table.length / 2)) >>> 32);
      while (table[at] != 0 && table[at] != hash) {
        at = at + 2 == table.length ? 0 : at + 2;
      }
      return at;
    }
  }
}
