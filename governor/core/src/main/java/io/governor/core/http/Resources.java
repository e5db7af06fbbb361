package io.governor.core.http;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The pages, scripts and texts that lie in the jar. */
public final class Resources {
  private Resources() {}

  /** The content of a resource in the package of the given class. */
  public static byte[] read(Class<?> beside, String name) {
    try (InputStream in = requireNonNull(beside.getResourceAsStream(name), name)) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
