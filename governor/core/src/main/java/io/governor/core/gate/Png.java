package io.governor.core.gate;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32;
import java.util.zip.Deflater;

/**
 * Writes a grey picture as a PNG. ImageIO would do it too, but it needs the desktop module and its
 * native libraries, which slim runtimes leave out, and it pins a web application's class loader.
 */
final class Png {
  private static final byte[] SIGNATURE = {(byte) 0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'};
  private static final byte BITS_PER_PIXEL = 2;

  private Png() {}

  /** Each byte is a pixel's ink, from 0 (white) to 3 (black). The width is a multiple of four. */
  static byte[] of(byte[] ink, int width, int height) {
    var png = new ByteArrayOutputStream();
    png.writeBytes(SIGNATURE);
    // The header's last four bytes stay zero: grey, deflated, plain filters, not interlaced.
    chunk(
        png,
        "IHDR",
        ByteBuffer.allocate(13).putInt(width).putInt(height).put(BITS_PER_PIXEL).array());
    chunk(png, "IDAT", deflate(rows(ink, width, height)));
    chunk(png, "IEND", new byte[0]);
    return png.toByteArray();
  }

  private static byte[] rows(byte[] ink, int width, int height) {
    var rows = ByteBuffer.allocate(height * (1 + width / 4));
    for (int i = 0; i < ink.length; i += 4) {
      if (i % width == 0) {
        rows.put((byte) 0); // This row is not filtered.
      }
      rows.put((byte) ~(ink[i] << 6 | ink[i + 1] << 4 | ink[i + 2] << 2 | ink[i + 3]));
    }
    return rows.array();
  }

  private static byte[] deflate(byte[] data) {
    var deflater = new Deflater(Deflater.BEST_SPEED);
    try {
      deflater.setInput(data);
      deflater.finish();
      var packed = new byte[2 * data.length + 64];
      return Arrays.copyOf(packed, deflater.deflate(packed));
    } finally {
      deflater.end();
    }
  }

  private static void chunk(ByteArrayOutputStream png, String type, byte[] data) {
    var chunk = ByteBuffer.allocate(data.length + 12);
    chunk.putInt(data.length).put(type.getBytes(US_ASCII)).put(data);
    var checksum = new CRC32();
    checksum.update(chunk.array(), 4, data.length + 4);
    png.writeBytes(chunk.putInt((int) checksum.getValue()).array());
  }
}
