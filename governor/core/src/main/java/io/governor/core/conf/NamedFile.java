package io.governor.core.conf;

import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * A file or a folder that a setting names. Once it has been read, saving it reloads the conf. A
 * failure to read it is a mistake of that setting.
 */
public final class NamedFile {
  private final Setting name;
  private final Sources sources;

  NamedFile(Setting name, Sources sources) {
    this.name = name;
    this.sources = sources;
  }

  public byte[] bytes() {
    return sources.read(name.path(), name::mistake);
  }

  /** The content, which must be UTF-8. */
  public String text() {
    return sources.text(name.path(), name::mistake);
  }

  /** Hands out the values, one a line, without holding them all. */
  public void forEachLine(Consumer<Setting> action) {
    forEachValue(/* ofAddresses= */ false, action);
  }

  /** The same for a file of addresses, where {@code ;} starts a note too. */
  public void forEachAddress(Consumer<Setting> action) {
    forEachValue(/* ofAddresses= */ true, action);
  }

  /** The texts of the wanted files in this folder, by their names. */
  public Map<String, String> textsInFolder(Pattern wanted) {
    return sources.readFolder(name.path(), wanted, name::mistake);
  }

  private void forEachValue(boolean ofAddresses, Consumer<Setting> action) {
    var list = new ListFile(name.path().toString(), name.key(), ofAddresses);
    sources.stream(
        name.path(),
        name::mistake,
        text -> list.read(text, line -> action.accept(name.with(line))));
  }
}
