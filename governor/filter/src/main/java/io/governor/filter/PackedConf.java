package io.governor.filter;

import io.governor.core.conf.ConfException;
import io.governor.core.conf.ConfFile;
import io.governor.core.conf.Origin;
import io.governor.core.conf.Setting;
import io.governor.core.conf.Sources;
import io.governor.runtime.ConfSource;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLConnection;
import java.nio.file.Path;

/** A conf in an archive. It cannot be edited, and its paths start at the working directory. */
public final class PackedConf {
  private PackedConf() {}

  /** Messages call it by its file's name and the archive's, as in "governor.conf in the WAR". */
  public static ConfSource at(URL resource, String archive) {
    String name = resource.getPath().replaceFirst(".*/", "") + " in " + archive;
    return new ConfSource(Path.of(name), sources -> read(resource, sources));
  }

  private static Setting read(URL resource, Sources sources) {
    try {
      URLConnection connection = resource.openConnection();
      connection.setUseCaches(false); // A cached archive stays open, and stale after a redeploy.
      try (InputStream in = connection.getInputStream()) {
        return ConfFile.read(in, sources);
      }
    } catch (IOException e) {
      throw new ConfException(
          new Origin(sources.conf().toString(), 0), "cannot be read: " + e.getMessage());
    }
  }
}
