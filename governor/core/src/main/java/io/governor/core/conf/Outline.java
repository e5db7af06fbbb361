package io.governor.core.conf;

import io.governor.core.conf.Assignments.Assignment;
import io.governor.core.conf.Assignments.Kind;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * What the text of a conf shows and the parsed form loses: the order of the keys, which of them
 * were set twice, and where a value from the environment was asked for. It is filled while the conf
 * is parsed, and only read afterwards.
 */
final class Outline {
  /** The HOCON library resolves each += by recursion, and overflows its stack soon after. */
  private static final int MOST_APPENDS = 200;

  private static final Pattern INDEX = Pattern.compile("\\[\\d+]");

  private record Overwrite(Origin first, Origin again) {}

  private final Map<String, Integer> positions = new HashMap<>();
  private final Map<String, Origin> lastAssigned = new HashMap<>();
  private final Map<String, Integer> appends = new HashMap<>();
  private final Map<String, Overwrite> overwrites = new HashMap<>();

  static String withoutIndexes(String key) {
    return key.indexOf('[') < 0 ? key : INDEX.matcher(key).replaceAll("");
  }

  void note(Assignment assignment) {
    if (assignment.kind() == Kind.INCLUDE) {
      return;
    }
    String key = assignment.key();
    for (int end = key.length(); end > 0; end = key.lastIndexOf('.', end - 1)) {
      positions.putIfAbsent(key.substring(0, end), positions.size());
    }
    Origin earlier = lastAssigned.put(key, assignment.origin());
    if (assignment.kind() == Kind.OVERWRITE && earlier != null) {
      overwrites.putIfAbsent(withoutIndexes(key), new Overwrite(earlier, assignment.origin()));
    }
    if (assignment.kind() == Kind.APPEND && appends.merge(key, 1, Integer::sum) > MOST_APPENDS) {
      throw new ConfException(
          assignment.origin(),
          "%s: added to more than %d times; write the entries as one list, which can be of any length"
              .formatted(withoutIndexes(key), MOST_APPENDS));
    }
  }

  /** Orders the keys of one block as they were written. Those inside a list all tie. */
  int positionOf(String key) {
    return positions.getOrDefault(key, Integer.MAX_VALUE);
  }

  Origin lastAssignmentOf(String key, Origin otherwise) {
    return lastAssigned.getOrDefault(key, otherwise);
  }

  /** Throws if a second value of the key hides a first. The advice ends the message. */
  void checkIsSetOnce(String key, String advice) {
    Overwrite overwrite = overwrites.isEmpty() ? null : overwrites.get(withoutIndexes(key));
    if (overwrite != null) {
      throw new ConfException(
          overwrite.again(),
          "%s: set twice, which would drop what is at %s; %s"
              .formatted(withoutIndexes(key), overwrite.first(), advice));
    }
  }
}
