package io.governor.core.policy;

import static org.junit.jupiter.api.Assertions.assertThrows;

import io.governor.core.conf.ConfException;
import io.governor.core.conf.ConfFile;
import io.governor.core.conf.Setting;
import io.governor.core.conf.Sources;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Policies from conf text, and what is said of confs that are wrong. */
public final class Policies {
  private Policies() {}

  public static Policy of(String conf) {
    return read(ConfFile.parse(conf));
  }

  /** Saves the conf as {@code governor.conf} in the folder, and reads it from there. */
  public static Policy in(Path folder, String conf) {
    return read(ConfFile.read(new Sources(save(folder, "governor.conf", conf))));
  }

  public static String mistakeIn(String conf) {
    return assertThrows(ConfException.class, () -> of(conf)).getMessage();
  }

  /** The message, with the folder left out of its paths. */
  public static String mistakeIn(Path folder, String conf) {
    String message = assertThrows(ConfException.class, () -> in(folder, conf)).getMessage();
    return message.replace(folder + File.separator, "");
  }

  public static Path save(Path folder, String name, String text) {
    try {
      Files.createDirectories(folder.resolve(name).getParent());
      return Files.writeString(folder.resolve(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Policy read(Setting whole) {
    return PolicyReader.read(
        whole.block(PolicyReader.KEYS.toArray(String[]::new)), Map.of(), false);
  }
}
