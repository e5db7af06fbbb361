package io.governor.bench.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.ProtocolException;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResponseReaderTest {
  private final ResponseReader reader = new ResponseReader();

  // A bar stands for a line's end.
  @ParameterizedTest
  @CsvSource({
    "GET, 200, true, HTTP/1.1 200 |Content-Length: 5||a||",
    "GET, 429, true, HTTP/1.1 429 Too Many Requests|content-LENGTH:0||",
    "GET, 503, false, HTTP/1.1 503 |Connection: close|Content-Length: 2||no",
    "GET, 200, false, HTTP/1.0 200 OK|Content-Length: 2||ok",
    "GET, 200, true, HTTP/1.1 200 |Transfer-Encoding: chunked||A;x=1|0||45678|1|z|0|Sum: 1||",
    "GET, 304, true, HTTP/1.1 304 |Content-Length: 9||",
    "HEAD, 200, true, HTTP/1.1 200 |Content-Length: 9||",
    "GET, 204, true, HTTP/1.1 103 |Link: </a>||HTTP/1.1 204 |X-Content-Length: 7||",
    "GET, 200, true, HTTP/1.1 200 |X-Name: éééééééééééééééééééééééééééééééééééééééééééé|Content-Length: 0||",
  })
  void responseEndsAtItsLastByteHoweverItIsSplit(
      String method, int status, boolean keepsConnection, String response) throws Exception {
    byte[] bytes = bytesOf(response);
    for (int piece = 1; piece <= bytes.length; piece++) {
      reader.expectAnswerTo(method);
      for (int from = 0; from < bytes.length; from += piece) {
        int to = Math.min(bytes.length, from + piece);
        boolean complete = reader.read(Arrays.copyOfRange(bytes, from, to), to - from);
        assertThat(complete).isEqualTo(to == bytes.length);
      }
      assertThat(reader.status()).isEqualTo(status);
      assertThat(reader.keepsConnection()).isEqualTo(keepsConnection);
    }
  }

  @Test
  void bodyOfUnknownLengthEndsWithTheConnection() throws Exception {
    assertThat(read("HTTP/1.1 200 ||some text")).isFalse();
    assertThat(reader.endsAtClose()).isTrue();
    assertThat(reader.keepsConnection()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"SSH-2.0|", "HTTP/1.1|", "HTTP/1.1 200 |Content-Length: many|"})
  void whatIsNotHttpIsAnError(String response) {
    assertThatThrownBy(() -> read(response)).isInstanceOf(ProtocolException.class);
  }

  private boolean read(String response) throws ProtocolException {
    reader.expectAnswerTo("GET");
    return reader.read(bytesOf(response), bytesOf(response).length);
  }

  private static byte[] bytesOf(String response) {
    return response.replace("|", "\r\n").getBytes(ISO_8859_1);
  }
}
