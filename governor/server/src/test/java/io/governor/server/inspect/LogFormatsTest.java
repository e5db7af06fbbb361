package io.governor.server.inspect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.governor.server.inspect.LogParser.LoggedRequest;
import io.governor.server.inspect.LogParser.Parsed;
import io.governor.server.inspect.LogParser.Unreadable;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

class LogFormatsTest {
  /** One request in many formats, each with a line that it writes. */
  static final List<String> SAMPLES =
      List.of(
          """
          combined
          shop.example:443 2001:db8::7 - - [18/Jun/2030:10:00:00 +0800] "POST /a?q=1 HTTP/1.1" 200 5

          alb
          h2 2030-06-18T02:00:09.1Z app/shop/1 2001:db8::7:4653 - -1 -1 -1 503 - 34 366 "POST https://shop.example:443/a?q=1 HTTP/2.0" "an agent" - - - "Root=1" "-" "-" 0 2030-06-18T02:00:00.000000Z "forward" "-" "-" "-" "-" "-" "-" TID_1

          alb
          https 2030-06-18T02:00:09.1Z app/shop/1 [2001:db8::7]:4653 10.0.0.1:80 0.1 0.1 0.1 200 200 34 366 "POST https://shop.example:443/a?q=1 HTTP/1.1" "-" - - - "Root=1" "-" "-" 0 2030-06-18T02:00:00.000000Z "forward"

          json
          {"@timestamp":"2030-06-18T10:00:00+08:00","remote_addr":"2001:db8::7","request":"POST /a?q=1 HTTP/1.1","http_host":"shop.example:8443","status":200,"remote_user":null,"http_user_agent":"\\x22",}

          json
          {"ts":1907978400.0,"request":{"remote_ip":"2001:db8::7","method":"POST","host":"shop.example","uri":"/a?q=1","headers":{"Accept":["*/*"]}}}

          log_format  timed  escape=default '$remote_addr - $remote_user [$time_local] ' "\\"$request\\" " '$upstream_addr $upstream_response_time ${host}'; # old
          2001:db8::7 - Ana Li [18/Jun/2030:10:00:00 +0800] "POST /a?q=1 HTTP/1.1" 10.0.0.1:80, 10.0.0.2:80 : 10.0.0.3:80 0.1, 0.2 : 0.3 shop.example

          $time_local $remote_addr:$remote_port $request_method $scheme://$host$uri$is_args$args $status
          18/Jun/2030:10:00:00 +0800 2001:db8::7:4653 POST https://shop.example/a?q=1 200

          $msec\\t$remote_addr\\t$http_user_agent\\t$request\\t$server_name
          1907978400.000\t2001:db8::7\tan agent\tPOST /a?q=1 HTTP/1.1\tshop.example

          LogFormat "%v:%p %{X-Forwarded-For}i %l %u %t \\"%r\\" %>s %O %400,501{User-agent}i" behind
          shop.example:443 203.0.113.9, 2001:db8::7 - - [18/Jun/2030:10:00:00 +0800] "POST /a?q=1 HTTP/1.1" 200 5 -

          %a [%{%d/%b/%Y %T}t.%{msec_frac}t %{%z}t] %V %r %D
          2001:db8::7 [18/Jun/2030 02:00:00.123 +0000] shop.example POST /a?q=1 HTTP/1.1 80

          <Valve prefix="access" pattern="%h %{begin:msec}t &quot;%m %U%q %H&quot; %{Host}i" />
          2001:db8::7 1907978400000 "POST /a?q=1 HTTP/1.1" shop.example

          { "t": "%{%Y-%m-%dT%H:%M:%S%z}t", "who": "%a", "what": "%m %U%q", "site": "%V", "status": %>s }
          {"site":"shop.example","status":200,"more":[1,{"a":2}],"what":"POST /a?q=1","who":"2001:db8::7","t":"2030-06-18T10:00:00+0800"}
          """
              .split("\n\n"));

  @ParameterizedTest
  @FieldSource("SAMPLES")
  void everyFormatGivesTheSameRequest(String sample) {
    List<String> lines = sample.lines().toList();
    Parsed parsed = LogFormats.of(lines.get(0)).parse(lines.get(1));

    assertThat(parsed).as(parsed.toString()).isInstanceOf(LoggedRequest.class);
    var visit = (LoggedRequest) parsed;
    assertThat(Instant.ofEpochSecond(visit.time().second())).isEqualTo("2030-06-18T02:00:00Z");
    assertThat(visit.request().peer()).isIn("2001:db8::7", "[2001:db8::7]");
    assertThat(visit.request().method()).isEqualTo("POST");
    assertThat(visit.request().host()).isEqualTo("shop.example");
    assertThat(visit.request().path()).isEqualTo("/a");
    assertThat(visit.request().rawQuery()).isEqualTo("q=1");
  }

  @ParameterizedTest
  @FieldSource("SAMPLES")
  void aParserSurvivesDamagedLinesAndIsNotChangedByThem(String sample) {
    LogParser parser = LogFormats.of(sample.lines().toList().get(0));
    String whole = sample.lines().toList().get(1);
    Parsed intact = parser.parse(whole);
    var random = new Random(7);
    int read = 0;
    for (int round = 0; round < 2_000; round++) {
      String line = damaged(whole, random);
      if (parser.parse(line) instanceof LoggedRequest visit) {
        read++;
        assertThat(visit.request().path()).as(line).startsWith("/");
        assertThat(parser.parse(whole)).isEqualTo(intact);
      }
    }
    assertThat(read).isBetween(20, 1_900);
  }

  @ParameterizedTest
  @FieldSource("SAMPLES")
  void aDamagedFormatIsEitherUsedOrExplained(String sample) {
    var random = new Random(7);
    for (int round = 0; round < 300; round++) {
      try {
        LogParser parser = LogFormats.of(damaged(sample.lines().toList().get(0), random));
        assertThat(parser.parse("nonsense")).isInstanceOf(Unreadable.class);
      } catch (IllegalArgumentException e) {
        assertThat(e).hasMessageMatching("(?s)(it |cannot read the time|nothing shows).*");
      }
    }
  }

  @Test
  void headersCookiesAndTheUserAreReadWithoutTheirEscapes() {
    LogParser parser =
        LogFormats.of(
            "$remote_addr $msec \"$request\" \"$remote_user\" \"$http_x_api_key\" $cookie_Id $content_length");
    var visit =
        (LoggedRequest)
            parser.parse(
                "192.0.2.7 1907978400.25 \"PUT / HTTP/1.1\" \"Jos\\xC3\\xA9\" \"a\\x22\\\" \" c1 70");

    assertThat(visit.time().nano()).isEqualTo(250_000_000);
    assertThat(visit.user()).isEqualTo("José");
    assertThat(visit.request().header("X-Api-Key")).isEqualTo("a\"\" ");
    assertThat(visit.request().cookie("Id")).isEqualTo("c1");
    assertThat(visit.request().contentLength()).isEqualTo(70);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          main | not its name
          $time_local "$request" | no client's address
          %h %{%T}t "%r" | both the date and the second
          %h %t %U | neither the request
          %h %{%F %T %k}t "%r" | %k is not supported
          $remote_addr$msec "$request" | where $remote_addr ends
          {"a":"$remote_addr" | no JSON object
          """)
  void aFormatThatCannotServeIsExplained(String format, String why) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> LogFormats.of(format))
        .withMessageContaining(why);
  }

  private static String damaged(String whole, Random random) {
    String marks = " \"'\\[]{}$,/:%?#;-09aZ\0\uFEFF\uD83D";
    var text = new StringBuilder(whole);
    for (int edits = 1 + random.nextInt(3); edits > 0 && !text.isEmpty(); edits--) {
      int at = random.nextInt(text.length());
      switch (random.nextInt(4)) {
        case 0 -> text.delete(at, at + 1 + random.nextInt(20));
        case 1 -> text.setLength(at);
        default -> text.insert(at, marks.charAt(random.nextInt(marks.length())));
      }
    }
    return text.toString();
  }
}
