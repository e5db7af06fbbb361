package io.governor.core.client;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.governor.core.conf.Setting;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/**
 * The members of a group that is not one of addresses. Each is kept as a 64-bit hash under a secret
 * seed, so that a file of a million takes 8 MB. For a header, {@code *word*} stands for every value
 * that holds the word, in any letter case. Immutable.
 */
final class ValueSet {
  private static final int BYTES_EACH = 16;

  /** Each is looked for in every request. Lists of crawlers have about a thousand. */
  private static final int MOST_WORDS = 2000;

  private static final Pattern WORD = Pattern.compile("\\*([^*]++)\\*");

  private final List<String> words = new ArrayList<>();
  private final Hasher64 hasher = Hashing.komihash5_0(new SecureRandom().nextLong());
  private final long[] hashes;

  /** Reads the values of a key part that the source hands out, one after the other. */
  ValueSet(KeyPart key, Consumer<Consumer<Setting>> source) {
    LongStream.Builder all = LongStream.builder();
    source.accept(
        member -> {
          String text = member.text().strip();
          if (!addsWord(key, text, member)) {
            member.reserveHeap(BYTES_EACH);
            all.add(hasher.hashCharsToLong(key.canonical(text)));
          }
        });
    hashes = all.build().toArray();
    Arrays.sort(hashes);
  }

  boolean contains(String value) {
    return Arrays.binarySearch(hashes, hasher.hashCharsToLong(value)) >= 0
        || (!words.isEmpty() && words.stream().anyMatch(value.toLowerCase(Locale.ROOT)::contains));
  }

  private boolean addsWord(KeyPart key, String text, Setting member) {
    if (key.kind() != KeyPart.Kind.HEADER || text.indexOf('*') < 0) {
      return false;
    }
    Matcher word = WORD.matcher(text);
    if (!word.matches()) {
      // A secret may have a star. A browser's name has none, so there it was meant as a pattern.
      if (key.name().equals("user-agent")) {
        throw member.mistake(
            "the only pattern is one word between two stars, as in \"*ExampleBot*\"");
      }
      return false;
    }
    if (words.size() == MOST_WORDS) {
      throw member.mistake("a group has at most " + MOST_WORDS + " members like \"*word*\"");
    }
    return words.add(word.group(1).toLowerCase(Locale.ROOT));
  }
}
