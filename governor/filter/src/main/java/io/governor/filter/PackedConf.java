package io.governor.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.governor.core.conf.ConfException;
import io.governor.core.conf.Origin;
import io.governor.runtime.ConfSource;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLConnection;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;

/** A conf inside an archive. It cannot be edited, and its relative paths start at the process's. */
public final class PackedConf {
  private static final int LARGEST_BYTES = 16 << 20;

  private PackedConf() {}

  /** Messages call the conf "its file name in {@code archive}". */
  public static ConfSource read(URL resource, String archive) {
    String name = resource.getPath().replaceFirst(".*/", "") + " in " + archive;
    var origin = new Origin(name, 0);
    try {
      byte[] content = contentOf(resource);
      if (content.length > LARGEST_BYTES) {
        throw new ConfException(origin, "is larger than " + (LARGEST_BYTES >> 20) + " MiB");
      }
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(content)).toString();
      return ConfSource.text(
          text.replaceFirst("^\uFEFF", "").replaceAll("\r\n?", "\n"), Path.of(name));
    } catch (CharacterCodingException e) {
      throw new ConfException(origin, "is not UTF-8 text: save it as UTF-8");
    } catch (IOException e) {
      throw new ConfException(origin, "cannot be read: " + e.getMessage());
    }
  }

  private static byte[] contentOf(URL resource) throws IOException {
    URLConnection connection = resource.openConnection();
    connection.setUseCaches(false); // A cached archive stays open, and stale after a redeploy.
    try (InputStream in = connection.getInputStream()) {
      return in.readNBytes(LARGEST_BYTES + 1);
    }
  }
}
