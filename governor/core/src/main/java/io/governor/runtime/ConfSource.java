package io.governor.runtime;

import io.governor.core.conf.ConfFile;
import io.governor.core.conf.Setting;
import io.governor.core.conf.Sources;
import java.nio.file.Path;
import java.util.function.Function;

/** Where a conf comes from, so that it can be read again. */
public record ConfSource(Path file, Function<Sources, Setting> reader) {
  public static ConfSource file(Path file) {
    return new ConfSource(file, ConfFile::read);
  }

  /**
   * Text that is not in a file of its own. Error messages name the given file, and relative paths
   * start at its folder.
   */
  public static ConfSource text(String text, Path asIfFile) {
    return new ConfSource(asIfFile, sources -> ConfFile.parse(text, sources));
  }
}
