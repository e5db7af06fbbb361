package io.governor.core.conf;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A block of a conf, already checked to hold none but its declared keys. */
public final class Block {
  private final Setting self;
  private final List<String> declared;
  private final Map<String, Setting> entries;

  Block(Setting self, List<String> declared, Map<String, Setting> entries) {
    this.self = self;
    this.declared = declared;
    this.entries = entries;
  }

  public Optional<Setting> find(String key) {
    if (!declared.contains(key)) {
      throw new IllegalArgumentException(key + " is not declared in " + self.key());
    }
    return Optional.ofNullable(entries.get(key));
  }

  /** The setting, unless it is absent or {@code auto}. */
  public Optional<Setting> unlessAuto(String key) {
    return find(key).filter(setting -> !setting.is("auto"));
  }

  public Setting require(String key) {
    return find(key).orElseThrow(() -> mistake("\"" + key + "\" is missing"));
  }

  /** A flag that is off unless it is set. */
  public boolean flag(String key) {
    return find(key).map(Setting::flag).orElse(false);
  }

  /** A nested block, which is empty when absent. */
  public Setting section(String key) {
    return find(key).orElseGet(() -> self.emptyChild(key));
  }

  /** A list, which is empty when absent. */
  public List<Setting> list(String key) {
    return find(key).map(Setting::list).orElse(List.of());
  }

  public Origin origin() {
    return self.origin();
  }

  /** The error to throw when the block is wrong as a whole. */
  public ConfException mistake(String problem) {
    return self.mistake(problem);
  }
}
