package io.governor.server.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.server.inspect.LogParser.LoggedRequest;
import io.governor.server.inspect.LogParser.Unreadable;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LogParserTest {
  private static final String TIME = "[18/Jun/2030:10:00:00 +0800]";
  private static final String COMBINED =
      "2001:db8::7 - Ana [x] Li "
          + TIME
          + " \"POST /a%20b?q=\\\"1\\\" HTTP/2.0\" 200 - \"-\" \"say \\\"hi\\\\\" \"192.0.2.9\"";

  private final LogParser parser = LogFormats.usual();

  @Test
  void readsEveryFieldPastEscapedQuotesAndAnOddUser() {
    var visit = (LoggedRequest) parser.parse(COMBINED);

    assertThat(Instant.ofEpochSecond(visit.time().second())).isEqualTo("2030-06-18T02:00:00Z");
    assertThat(visit.user()).isEqualTo("Ana [x] Li");
    assertThat(visit.request().peer()).isEqualTo("2001:db8::7");
    assertThat(visit.request().method()).isEqualTo("POST");
    assertThat(visit.request().path()).isEqualTo("/a b");
    assertThat(visit.request().header("Referer")).isNull();
    assertThat(visit.request().header("User-Agent")).isEqualTo("say \"hi\\");
    assertThat(visit.request().header("X-Forwarded-For")).isEqualTo("192.0.2.9");
  }

  @ParameterizedTest
  @CsvSource({
    "GET /old, /old",
    "GET http://shop.example:80/items?x HTTP/1.1, /items",
    "GET https://shop.example HTTP/1.1, /",
    "GET /two words HTTP/1.1, /two words"
  })
  void readsEachFormOfTarget(String request, String path) {
    var visit =
        (LoggedRequest) parser.parse("192.0.2.7 - - " + TIME + " \"" + request + "\" 200 5");
    assertThat(visit.request().path()).isEqualTo(path);
  }

  @ParameterizedTest
  @CsvSource({
    "'{\"address\": \"192.0.2.7\"}', has no client's address",
    "'{\"ip\": \"192.0.2.7\"', is no JSON object",
    "nonsense, is not like ADDRESS",
    "shop.example - - TIME \"GET / HTTP/1.1\" 200 5, IP address",
    "192.0.2.7 - - [31/Jun/2030:10:00:00 +0800] \"GET / HTTP/1.1\" 200 5, has no time",
    "192.0.2.7 - - [18/Jun/9030:10:00:00 +0800] \"GET / HTTP/1.1\" 200 5, has no time",
    "192.0.2.7 - - TIME \"-\" 400 0, has no request",
    "192.0.2.7 - - TIME \"\\x16\\x03\\x01\" 400 0, has a request",
    "192.0.2.7 - - TIME \"GET null null\" 400 0, has a request",
    "192.0.2.7 - - TIME \"GET /cut, has a request"
  })
  void tellsWhyALineCannotBeRead(String line, String why) {
    assertThat(((Unreadable) parser.parse(line.replace("TIME", TIME))).why()).contains(why);
  }

  @Test
  void splitsLinesAtAnyEndingAndKeepsLittleOfAnEndlessOne() throws IOException {
    String fillsBuffer = "x".repeat(Lines.LONGEST - 1);
    assertThat(lines(fillsBuffer + "\r\na\rb\n\nc"))
        .containsExactly(fillsBuffer, "a", "b", "", "c");

    List<String> lines = lines(COMBINED + "x".repeat(5 * Lines.LONGEST) + "\nnext\n");
    assertThat(lines).map(String::length).containsExactly(Lines.LONGEST + 1, 4);
  }

  private static List<String> lines(String text) throws IOException {
    var lines = new Lines(new ByteArrayInputStream(text.getBytes(UTF_8)));
    var all = new ArrayList<String>();
    for (String line; (line = lines.next()) != null; ) {
      all.add(line);
    }
    return all;
  }
}
