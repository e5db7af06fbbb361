package io.governor.bench.cli;

import io.governor.bench.server.Size;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;

/** A made-up log in the combined format, of a thousand requests a second. */
final class AccessLog {
  private AccessLog() {}

  /**
   * One line in ten is of twenty scripts. The rest are spread over the size's clients and routes.
   */
  static void write(Path file, Size size, int lines) throws IOException {
    var random = new Random(1);
    try (Writer log = Files.newBufferedWriter(file)) {
      for (int line = 0; line < lines; line++) {
        int client = random.nextInt(random.nextInt(10) == 0 ? 20 : size.clients);
        int second = line / 1000;
        log.write(
            "198.%d.%d.%d - - [18/Jun/2030:10:%02d:%02d +0800] \"GET /aisle-%d/%d HTTP/1.1\" 200 512 \"-\" \"Mozilla/5.0\"\n"
                .formatted(
                    18 + (client >> 16),
                    client >> 8 & 255,
                    client & 255,
                    second / 60,
                    second % 60,
                    random.nextInt(size.routes),
                    random.nextInt(100)));
      }
    }
  }
}
