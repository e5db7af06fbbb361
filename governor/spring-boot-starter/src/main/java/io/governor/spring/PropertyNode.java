package io.governor.spring;

import io.governor.core.conf.ConfException;
import io.governor.core.conf.Origin;
import io.governor.core.conf.Overrides;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A block, a list or one value, in a tree to which property sources add, the weakest first. */
final class PropertyNode {
  /**
   * Where properties come from.
   *
   * @param losesSpelling whether its names have neither dashes nor letter case, as in the
   *     environment
   */
  record Source(Object identity, boolean losesSpelling) {}

  private final Map<String, PropertyNode> block = new LinkedHashMap<>();
  private final Map<Integer, PropertyNode> list = new TreeMap<>();
  private @Nullable Object content;
  private @Nullable Source lastSource;
  private Origin origin = new Origin("properties", 0);

  /** Sets the value at a path of keys and list indexes. */
  void put(List<Object> path, Overrides.Value value, Source source) {
    if (!source.equals(lastSource)) {
      lastSource = source;
      origin = value.origin();
      content = null;
      list.clear();
      if (path.isEmpty() || path.get(0) instanceof Integer) {
        block.clear();
      }
    }
    if (path.isEmpty()) {
      content = value.content();
    } else {
      child(path.get(0), source).put(path.subList(1, path.size()), value, source);
    }
    if ((content == null ? 0 : 1) + Math.min(1, block.size()) + Math.min(1, list.size()) > 1) {
      throw new ConfException(
          value.origin(), "one key of governor.* is given as two of a value, a block and a list");
    }
  }

  Overrides.Value toValue() {
    if (content != null) {
      return new Overrides.Value(content, origin);
    }
    if (!list.isEmpty()) {
      return new Overrides.Value(
          list.values().stream().map(PropertyNode::toValue).toList(), origin);
    }
    var values = new LinkedHashMap<String, Overrides.Value>();
    block.forEach((key, node) -> values.put(key, node.toValue()));
    return new Overrides.Value(values, origin);
  }

  private PropertyNode child(Object step, Source source) {
    if (step instanceof Integer index) {
      return list.computeIfAbsent(index, absent -> new PropertyNode());
    }
    String key =
        block.keySet().stream()
            .filter(known -> source.losesSpelling() && ConfKeys.uniform(known).equals(step))
            .findFirst()
            .orElse((String) step);
    return block.computeIfAbsent(key, absent -> new PropertyNode());
  }
}
