package io.governor.core.conf;

import com.typesafe.config.ConfigOriginFactory;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueFactory;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Values from outside the conf's files, such as Spring's properties, which win over the conf's. */
public final class Overrides {
  /**
   * One value, with its place.
   *
   * @param content a string, a list of values, or a map of values by key
   */
  public record Value(Object content, Origin origin) {}

  private Overrides() {}

  /** The conf with one number under a dotted key. */
  public static Setting one(Setting whole, String key, int number, Origin origin) {
    var value = new Value(Integer.toString(number), origin);
    String[] names = key.split("\\.", -1);
    for (int i = names.length - 1; i >= 0; i--) {
      value = new Value(Map.of(names[i], value), origin);
    }
    return apply(whole, value);
  }

  /**
   * The conf with a tree of values. Blocks are merged key by key.
   *
   * @throws ConfException if a list of the conf would be dropped
   */
  public static Setting apply(Setting whole, Value tree) {
    Setting merged = whole.overriddenBy(toConfig(tree));
    Map<String, Setting> now = merged.flattened();
    whole
        .flattened()
        .forEach(
            (key, before) -> {
              Setting after = now.get(key);
              if (before.isList() && after != null && !after.sameAs(before)) {
                throw after.mistake(
                    "set twice, which would drop what is at "
                        + before.origin()
                        + "; keep a list in one place");
              }
            });
    return merged;
  }

  private static ConfigValue toConfig(Value value) {
    Object content = value.content();
    if (content instanceof List<?> entries) {
      content = entries.stream().map(entry -> toConfig((Value) entry)).toList();
    } else if (content instanceof Map<?, ?> entries) {
      var block = new LinkedHashMap<Object, ConfigValue>();
      entries.forEach((key, entry) -> block.put(key, toConfig((Value) entry)));
      content = block;
    }
    return ConfigValueFactory.fromAnyRef(content)
        .withOrigin(
            ConfigOriginFactory.newSimple(value.origin().file())
                .withLineNumber(value.origin().line()));
  }
}
