package io.governor.core.client;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.governor.core.conf.Setting;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/**
 * The members of a group that is not one of addresses. Each is kept as a 64-bit hash under a secret
 * seed, so that a file of a million takes 8 MB. Immutable.
 */
final class ValueSet {
  private static final int BYTES_EACH = 16;

  private final Hasher64 hasher = Hashing.komihash5_0(new SecureRandom().nextLong());
  private final long[] hashes;

  /** Reads the values of a key part that the source hands out, one after the other. */
  ValueSet(KeyPart key, Consumer<Consumer<Setting>> source) {
    LongStream.Builder all = LongStream.builder();
    source.accept(
        member -> {
          member.reserveHeap(BYTES_EACH);
          all.add(hasher.hashCharsToLong(key.canonical(member.text().strip())));
        });
    hashes = all.build().toArray();
    Arrays.sort(hashes);
  }

  boolean contains(String value) {
    return Arrays.binarySearch(hashes, hasher.hashCharsToLong(value)) >= 0;
  }
}
