package io.governor.redis;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The calls of one round trip. Equal charges to one key go as one, so a hot key is cheap. */
final class Batch {
  private final List<List<Call>> groups = new ArrayList<>();

  Batch(List<Call> calls) {
    Map<String, List<Call>> latestOfKey = new HashMap<>();
    for (Call call : calls) {
      List<Call> group = latestOfKey.get(call.key());
      if (group == null || !group.get(0).addsUpWith(call)) {
        group = new ArrayList<>();
        groups.add(group);
        latestOfKey.put(call.key(), group);
      }
      group.add(call);
    }
  }

  /** The names of the keys, each after the hash tag, which may be empty. */
  List<byte[]> keys(String hashTag) {
    var keys = new ArrayList<byte[]>(groups.size());
    groups.forEach(group -> keys.add((hashTag + group.get(0).key()).getBytes(US_ASCII)));
    return keys;
  }

  List<byte[]> arguments(byte[] header) {
    var arguments = new ArrayList<byte[]>(groups.size() + 1);
    arguments.add(header);
    groups.forEach(group -> arguments.add(group.get(0).packed(group.size())));
    return arguments;
  }

  /** A group gets one answer. If its sum was refused, an answer for each of its calls follows. */
  void answer(ByteBuffer reply, double epoch) {
    for (List<Call> group : groups) {
      Answer answer = Answer.read(reply, epoch);
      if (group.size() == 1) {
        group.get(0).answer().complete(answer);
        continue;
      }
      long behind = group.size();
      for (Call call : group) {
        behind--;
        call.answer()
            .complete(
                answer.admitted()
                    ? answer.before(behind * call.cost())
                    : Answer.read(reply, epoch));
      }
    }
  }
}
