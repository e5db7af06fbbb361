package io.governor.core.client;

import io.governor.core.conf.Origin;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * IPv4 blocks, each with the line that lists it, in 18 bytes apiece: published lists have a
 * million. A look-up takes about one hash probe. Immutable.
 */
final class Ipv4Blocks {
  /** What a block takes in a builder and in the table together. */
  static final int BYTES_EACH = 32;

  private static final int MOST_REGION_BITS = 18;
  private static final int LINE_BITS = 26;
  private static final int PREFIX_BITS = 6;

  /** Open addressing. A slot holds a first address, a prefix length plus one, and a line; or 0. */
  private final long[] slots;

  private final int[] fileOfSlot;
  private final List<String> files;

  /**
   * IPv4 is cut into about as many regions as there are blocks. Each has a bit for every prefix
   * length in use there, so a long list with all lengths still takes about one probe.
   */
  private final long[] prefixesByRegion;

  private final int regionBits;

  private Ipv4Blocks(Builder from) {
    slots = new long[from.count + from.count / 2 + 1];
    fileOfSlot = new int[slots.length];
    files = List.copyOf(from.files);
    regionBits = Math.min(MOST_REGION_BITS, 33 - Integer.numberOfLeadingZeros(from.count));
    prefixesByRegion = new long[1 << regionBits];
    var file = from.fileOfEntry.build().iterator();
    from.entries.build().forEach(entry -> put(entry, file.nextInt()));
  }

  @Nullable Origin entryFor(int address) {
    for (long lengths = prefixesByRegion[regionOf(address)]; lengths != 0; lengths &= lengths - 1) {
      int slot = slotOf(block(address, Long.numberOfTrailingZeros(lengths)));
      if (slots[slot] != 0) {
        return new Origin(files.get(fileOfSlot[slot]), (int) slots[slot] & ((1 << LINE_BITS) - 1));
      }
    }
    return null;
  }

  private void put(long entry, int file) {
    long block = entry >>> LINE_BITS;
    int slot = slotOf(block);
    if (slots[slot] == 0) {
      slots[slot] = entry;
      fileOfSlot[slot] = file;
      int prefix = (int) (block & ((1 << PREFIX_BITS) - 1)) - 1;
      int first = regionOf((int) (block >>> PREFIX_BITS));
      for (int i = 0; i < 1 << Math.max(0, regionBits - prefix); i++) {
        prefixesByRegion[first + i] |= 1L << prefix;
      }
    }
  }

  /** The slot that holds the block, or the empty one where it belongs. */
  private int slotOf(long block) {
    int slot = (int) ((((block * 0x9e3779b97f4a7c15L) >>> 32) * slots.length) >>> 32);
    while (slots[slot] != 0 && slots[slot] >>> LINE_BITS != block) {
      slot = slot + 1 == slots.length ? 0 : slot + 1;
    }
    return slot;
  }

  private int regionOf(int address) {
    return address >>> (32 - regionBits);
  }

  private static long block(int address, int prefix) {
    long first = Integer.toUnsignedLong(address) & (-1L << (32 - prefix));
    return (first << PREFIX_BITS) | (prefix + 1);
  }

  static final class Builder {
    private final LongStream.Builder entries = LongStream.builder();
    private final IntStream.Builder fileOfEntry = IntStream.builder();
    private final List<String> files = new ArrayList<>();
    private int count;

    void add(int address, int prefix, Origin origin) {
      if (files.isEmpty() || !files.get(files.size() - 1).equals(origin.file())) {
        files.add(origin.file());
      }
      entries.add((block(address, prefix) << LINE_BITS) | Math.max(0, origin.line()));
      fileOfEntry.add(files.size() - 1);
      count++;
    }

    Ipv4Blocks build() {
      return new Ipv4Blocks(this);
    }
  }
}
