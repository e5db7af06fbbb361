package io.governor.tomcat.connection;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArrivedBodyTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "0\r\n\r\n",
        "3\r\nabc\r\nA;name=value\r\n0123456789\r\n000\r\n\r\n",
        "7\r\n\r\n0\r\n\r\n\r\n0\r\nTrailer: x\r\n\r\n"
      })
  void chunkedBodyIsWholeWithItsLastByteAndNoSooner(String body) {
    for (int length = 0; length < body.length(); length++) {
      assertThat(holdsLastChunk(body.substring(0, length))).as("%d bytes", length).isFalse();
    }
    assertThat(holdsLastChunk(body)).isTrue();
    assertThat(holdsLastChunk(body + "GET / HTTP/1.1")).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"\r\n\r\n", "-1\r\n\r\n", "10000000000000000\r\n\r\n0\r\n\r\n", "ÿ\r\n\r\n"})
  void nonsenseIsNotWhole(String body) {
    assertThat(holdsLastChunk(body)).isFalse();
  }

  private static boolean holdsLastChunk(String body) {
    return ArrivedBody.holdsLastChunk(
        ByteBuffer.wrap(("head" + body).getBytes(ISO_8859_1)).position(4));
  }
}
