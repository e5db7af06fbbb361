package io.governor.bench.load;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Writes one stream's requests into a buffer that it reuses. */
final class RequestWriter {
  // 198.18.0.0/15 is set aside for benchmarks (RFC 2544). Streams start this far apart in it.
  private static final int ADDRESSES_PER_STREAM = 1 << 14;

  private final Traffic traffic;
  private final int firstAddress;
  private final boolean announcesBody;
  private final byte[] text = new byte[8192];
  private final ByteBuffer buffer = ByteBuffer.allocateDirect(text.length);
  private int length;

  RequestWriter(Traffic traffic, int streamNumber) {
    this.traffic = traffic;
    this.firstAddress = streamNumber * ADDRESSES_PER_STREAM;
    this.announcesBody = traffic.method().matches("POST|PUT|PATCH");
  }

  /** The client's request, good until the next call. */
  ByteBuffer requestOf(int client, String target) {
    int address = firstAddress + client;
    length = 0;
    add(traffic.method()).add(" ").add(target);
    add(" HTTP/1.1\r\nHost: localhost\r\nX-User: ").add(traffic.name()).add(client);
    add("\r\nX-Forwarded-For: 198.").add(18 + ((address >> 16) & 1));
    add(".").add((address >> 8) & 255).add(".").add(address & 255);
    add("\r\n").add(traffic.content().headers().apply(client));
    String body = traffic.content().body().apply(client);
    if (announcesBody) {
      add("Content-Length: ").add(body.length()).add("\r\n");
    }
    add("\r\n").add(body);
    return buffer.clear().put(text, 0, length).flip();
  }

  /** The request of a browser, whose address in 10.0.0.0/8 goes by its number. */
  ByteBuffer requestOf(int browser, String target, @Nullable String cookie) {
    length = 0;
    add("GET ").add(target).add(" HTTP/1.1\r\nHost: localhost\r\nAccept: text/html,*/*");
    add("\r\nX-Forwarded-For: 10.").add((browser >> 16) & 255);
    add(".").add((browser >> 8) & 255).add(".").add(browser & 255);
    if (cookie != null) {
      add("\r\nCookie: ").add(cookie);
    }
    add("\r\n\r\n");
    return buffer.clear().put(text, 0, length).flip();
  }

  private RequestWriter add(String ascii) {
    if (length + ascii.length() > text.length - 16) {
      throw new IllegalArgumentException(traffic.name() + ": a request must be under 8 KB");
    }
    for (int i = 0; i < ascii.length(); i++) {
      text[length++] = (byte) ascii.charAt(i);
    }
    return this;
  }

  private RequestWriter add(int number) {
    if (number >= 10) {
      add(number / 10);
    }
    text[length++] = (byte) ('0' + number % 10);
    return this;
  }
}
