package io.governor.core.page;

import static io.governor.core.policy.Policies.mistakeIn;
import static io.governor.core.policy.Policies.save;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.jr.ob.JSON;
import io.governor.core.http.Header;
import io.governor.core.http.Layer;
import io.governor.core.http.PlainRequest;
import io.governor.core.http.Refusal;
import io.governor.core.http.Refusal.Reason;
import io.governor.core.http.Reply;
import io.governor.core.policy.Policies;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class PagesTest {
  private static final Refusal OVER =
      new Refusal(Layer.LIMIT, "api", Reason.OVER_RATE, 1_200_000_000);
  private static final Refusal FULL = new Refusal(Layer.BULKHEAD, "main", Reason.QUEUE_FULL, 0);
  private static final PlainRequest PROGRAM = PlainRequest.of("GET", "/").with("Accept", "*/*");
  private static final PlainRequest BROWSER = browser("GET");
  private static final String FOLDER = "pages.folder = pages";

  private Pages pages = Policies.of("").pages();

  @Test
  void programGetsProblemJsonThatNamesTheLayerAndTheRule() throws IOException {
    Reply reply = pages.reply(OVER, PROGRAM, () -> 0.5);
    assertThat(reply.status()).isEqualTo(429);
    assertThat(reply.headers())
        .containsExactlyInAnyOrder(
            new Header("Content-Type", "application/problem+json"),
            new Header("Cache-Control", "no-store"),
            new Header("Retry-After", "2"),
            new Header("Governor-Refusal", "limit"));
    assertThat(JSON.std.mapFrom(reply.body()))
        .containsAllEntriesOf(
            Map.of(
                "type", "https://iana.org/assignments/http-problem-types#quota-exceeded",
                "violated-policies", List.of("api"),
                "status", 429,
                "layer", "limit",
                "rule", "api",
                "reason", "over-rate",
                "retry-after", 2));
  }

  @ParameterizedTest
  @EnumSource
  void everyReasonHasAPageInBothLanguagesAndRetryAfterIfRetryingHelps(Reason reason) {
    var refusal = new Refusal(Layer.GATE, "sale", reason, 0);
    String english = body(refusal, BROWSER);
    assertThat(english).containsPattern("<h1>\\w").doesNotContain("{{");
    assertThat(body(refusal, BROWSER.with("Accept-Language", "zh")))
        .containsPattern("<h1>\\p{IsHan}+</h1>\n<p>\\p{IsHan}")
        .doesNotContain("{{");
    assertThat(
            pages
                .reply(refusal, PROGRAM, () -> 0)
                .headers()
                .contains(new Header("Retry-After", "1")))
        .isEqualTo(reason.isTemporary())
        .isEqualTo(english.contains("refresh"));
  }

  @Test
  void pageRetriesAGetWithJitterAndNeverAPost() {
    assertThat(body(OVER, BROWSER)).contains("http-equiv=\"refresh\" content=\"2;");
    assertThat(new String(pages.reply(OVER, BROWSER, () -> 0.99).body(), UTF_8))
        .contains("content=\"5;", "by itself in 5 s");
    assertThat(body(OVER, browser("POST")))
        .doesNotContain("refresh", "<a ")
        .contains("try again in 2 s");
  }

  @ParameterizedTest
  @CsvSource({
    "119, by itself in 119 s",
    "121, by itself in 3 minutes",
    "3601, try again in 61 minutes",
    "7200, try again in 2 hours",
    "91523, try again tomorrow",
    "200000, try again in 3 days"
  })
  void waitIsToldAsAPersonWouldSayIt(long seconds, String words) {
    var refusal = new Refusal(Layer.LIMIT, "daily", Reason.OVER_RATE, seconds * 1_000_000_000);
    assertThat(body(refusal, BROWSER)).contains(words + ".", "Try again now</a>");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "zh-CN,zh;q=0.9,en;q=0.8|zh",
        "fr, en;q=0.5, ZH;q=0.7|zh",
        "zh;q=0, en|en",
        "de|en",
        "-;q=x|en",
        "-|en"
      })
  void languageFollowsTheBrowser(String accepted, String language) {
    assertThat(body(OVER, BROWSER.with("Accept-Language", accepted)))
        .contains("lang=\"" + language + "\"");
  }

  @Test
  void confCanFixTheLanguageAndTheStatusOfOverload() {
    pages = Policies.of("pages.language = zh_CN, overload-status = 429").pages();
    assertThat(body(FULL, BROWSER.with("Accept-Language", "en"))).contains("当前访问人数较多");
    assertThat(pages.reply(FULL, PROGRAM, () -> 0).status()).isEqualTo(429);
    var off = new Refusal(Layer.SWITCH, "/a", Reason.SWITCHED_OFF, 0);
    assertThat(pages.reply(off, PROGRAM, () -> 0).status()).isEqualTo(503);
  }

  @Test
  void textStaysText() throws IOException {
    String rule = "~ <script>\"'$1\\{{title}}";
    var refusal = new Refusal(Layer.SWITCH, rule, Reason.SWITCHED_OFF, 0);
    assertThat(body(refusal, BROWSER)).contains("~ &lt;script&gt;&quot;&#39;$1\\{{title}}");
    assertThat(JSON.std.mapFrom(body(refusal, PROGRAM))).containsEntry("rule", rule);
  }

  @Test
  void folderReplacesPagesAndTextsAndAddsLanguages(@TempDir Path folder) throws IOException {
    save(folder, "pages/Refusal.HTML", "\uFEFFany {{status}} {{title}}");
    save(folder, "pages/429.html", "{{title}}: {{detail}}");
    save(folder, "pages/429.fr.html", "patientez {{seconds}} s");
    save(folder, "pages/texts.de.properties", "\uFEFFover-rate.title = Später <3 \r\n");
    Files.write(folder.resolve("pages/logo.png"), new byte[] {-119, 0});
    pages = Policies.in(folder, FOLDER).pages();

    assertThat(body(FULL, BROWSER)).isEqualTo("any 503 We are very busy");
    assertThat(body(OVER, BROWSER.with("Accept-Language", "fr-CA"))).isEqualTo("patientez 2 s");
    assertThat(body(OVER, BROWSER.with("Accept-Language", "de")))
        .isEqualTo("Später &lt;3: You are over the limit for now.");
  }

  @ParameterizedTest
  @CsvSource({
    "429.htm, a, 429.htm would not be used",
    "texts_zh.properties, '', texts_zh.properties would not be used",
    "texts.en.properties, shed.titel = a, did you mean \"shed.title\"?",
    "texts.en.properties, shed.title = C:\\users, has a malformed escape",
  })
  void fileThatWouldBeMisreadIsAnError(
      String name, String text, String message, @TempDir Path folder) {
    save(folder, "pages/" + name, text);
    assertThat(mistakeIn(folder, FOLDER))
        .startsWith("governor.conf:1: pages.folder: ")
        .contains(message);
  }

  @Test
  void pageInAnotherEncodingIsAnError(@TempDir Path folder) throws IOException {
    Files.writeString(save(folder, "pages/503.html", ""), "繁忙", UTF_16);
    assertThat(mistakeIn(folder, FOLDER)).endsWith("503.html is not UTF-8 text: save it as UTF-8");
  }

  private static PlainRequest browser(String method) {
    return PlainRequest.of(method, "/").with("Accept", "text/html,*/*;q=0.8");
  }

  private String body(Refusal refusal, PlainRequest request) {
    return new String(pages.reply(refusal, request, () -> 0).body(), UTF_8);
  }
}
