package io.governor.core.gate;

import static io.governor.core.gate.Sale.ANA;
import static io.governor.core.gate.Sale.json;
import static io.governor.core.gate.Sale.reason;
import static io.governor.core.http.Refusal.Reason.OVER_RATE;
import static io.governor.core.http.Refusal.Reason.WRONG_ANSWER;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.http.PlainRequest;
import java.io.ByteArrayInputStream;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Base64;
import java.util.HexFormat;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CaptchaTest {
  private final Sale sale = new Sale("captcha = image, work = 1000");

  @ParameterizedTest
  @ValueSource(strings = {"image", "proof-of-work"})
  void rightAnswerIsAcceptedOnce(String kind) {
    sale.reload("captcha = " + kind);
    var challenge = sale.challenge(ANA);
    String answer = sale.solve(challenge);

    assertThat(challenge).containsEntry("captcha", kind);
    assertThat(json(sale.answer(challenge, answer, ANA))).containsKeys("path", "expires");
    assertThat(reason(sale.answer(challenge, answer, ANA))).isEqualTo(WRONG_ANSWER);
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "", "NaN"})
  void wrongAnswerUsesTheChallengeUp(String wrong) {
    var challenge = sale.challenge(ANA);

    assertThat(reason(sale.answer(challenge, wrong, ANA))).isEqualTo(WRONG_ANSWER);
    assertThat(reason(sale.answer(challenge, sale.solve(challenge), ANA))).isEqualTo(WRONG_ANSWER);
  }

  @Test
  void challengeLastsTwoMinutes() {
    var first = sale.challenge(ANA);
    var second = sale.challenge(ANA);

    sale.time.advance(Duration.ofMinutes(2).minusMillis(1));
    assertThat(reason(sale.answer(second, sale.solve(second), ANA))).isNull();
    sale.time.advance(Duration.ofMillis(1));
    assertThat(reason(sale.answer(first, sale.solve(first), ANA))).isEqualTo(WRONG_ANSWER);
  }

  @Test
  void anotherClientCanNeitherUseNorSpoilAChallenge() {
    var challenge = sale.challenge(ANA);
    String answer = sale.solve(challenge);

    assertThat(reason(sale.answer(challenge, answer, Sale.at("198.51.100.9"))))
        .isEqualTo(WRONG_ANSWER);
    assertThat(reason(sale.answer(challenge, answer, ANA))).isNull();
  }

  @Test
  void browserMayAnswerFromAnotherAddress() {
    var asked = sale.ask("GET", "", Sale.at("2001:db8::7"));
    String query = "?token=" + json(asked).get("token") + "&answer=" + sale.solve(json(asked));
    var answer = PlainRequest.of("POST", Sale.URL + query).with("Cookie", Sale.cookieIn(asked));

    assertThat(json(sale.gates.serve(answer, ANA))).containsKey("path");
  }

  @Test
  void challengeIsNoPass() {
    String path = HiddenPaths.withPass("/order", (String) sale.challenge(ANA).get("token"));

    assertThat(sale.use("POST", path, ANA)).isNotNull();
  }

  @Test
  void answerMayBeTypedInFullWidthDigitsWithSpaces() {
    var challenge = sale.challenge(ANA);
    var typed = new StringBuilder(" ");
    sale.solve(challenge).chars().forEach(digit -> typed.append((char) (digit - '0' + '０')));

    assertThat(reason(sale.answer(challenge, typed + " ", ANA))).isNull();
  }

  @Test
  void proofOfWorkHasItsAnswerWithinItsRange() throws Exception {
    var challenge = json(sale.ask("GET", "?captcha=proof-of-work", ANA));
    String answer = sale.solve(challenge);
    byte[] hash =
        MessageDigest.getInstance("SHA-256")
            .digest((challenge.get("salt") + answer).getBytes(US_ASCII));

    assertThat(challenge).containsEntry("hash", HexFormat.of().formatHex(hash));
    assertThat(Integer.parseInt(answer)).isBetween(0, (int) challenge.get("max") - 1);
  }

  @Test
  void workIsHarderUnderPressureAndInPlaceOfAPicture() {
    assertThat(json(sale.ask("GET", "?captcha=proof-of-work", ANA))).containsEntry("max", 4000);
    sale.reload("captcha = proof-of-work, work = 1000");
    var calm = sale.challenge(ANA);
    sale.pressure = true;

    assertThat(calm).containsEntry("max", 1000);
    assertThat(sale.challenge(ANA)).containsEntry("max", 4000);
    assertThat(reason(sale.answer(calm, sale.solve(calm), ANA))).isNull();
  }

  @Test
  void pictureIsAPngThatAnotherDecoderReads() throws Exception {
    String image = (String) sale.challenge(ANA).get("image");
    byte[] png = Base64.getDecoder().decode(image.substring("data:image/png;base64,".length()));
    var picture = ImageIO.read(new ByteArrayInputStream(png));
    int[] pixels = picture.getRGB(0, 0, 240, 80, null, 0, 240);

    assertThat(IntStream.of(pixels).filter(pixel -> pixel == 0xff000000).count())
        .isBetween(500L, 4000L);
  }

  @Test
  void everySumComesToItsAnswer() {
    var random = new SplittableRandom(4);
    for (int i = 0; i < 20 * Picture.ANSWERS; i++) {
      int answer = Picture.LEAST_ANSWER + i % Picture.ANSWERS;
      String sum = Picture.sumFor(answer, random);

      assertThat(sum).matches("\\d\\d[+-]\\d=");
      assertThat(Integer.parseInt(sum, 0, 2, 10) + Integer.parseInt(sum, 2, 4, 10))
          .isEqualTo(answer);
    }
  }

  @Test
  void clientThatAsksTooOftenWaitsEvenAcrossAReloadWhileOthersDoNot() {
    sale.reload("challenges = \"2/min\"");
    sale.challenge(ANA);
    sale.challenge(ANA);
    sale.reload("challenges = \"2/min\"");

    assertThat(Sale.refusal(sale.ask("GET", "", ANA)).retryAfterSeconds()).isEqualTo(30);
    assertThat(reason(sale.ask("GET", "", Sale.at("203.0.113.8")))).isNull();
    sale.unlimited = true;
    assertThat(reason(sale.ask("GET", "", ANA))).isNull();
  }

  @Test
  void inventedAccountsShareTheirAddressesRate() {
    sale.reload("challenges = \"1/min\"");
    for (int i = 0; i < ChallengeLimits.ACCOUNTS_PER_ADDRESS; i++) {
      assertThat(reason(sale.ask("GET", "", ANA.signedInAs("user" + i)))).isNull();
    }

    assertThat(reason(sale.ask("GET", "", ANA.signedInAs("one more")))).isEqualTo(OVER_RATE);
  }

  @Test
  void buyersGetAProofOfWorkOnceDrawingHasHadItsShare() {
    sale.unlimited = true;
    int share =
        ChallengeLimits.PICTURES_PER_PROCESSOR_SECOND * Runtime.getRuntime().availableProcessors();
    for (int i = 0; i < share; i++) {
      assertThat(sale.challenge(ANA)).containsEntry("captcha", "image");
    }

    assertThat(sale.challenge(ANA)).containsEntry("captcha", "proof-of-work");
    sale.time.advance(Duration.ofMillis(10));
    assertThat(sale.challenge(ANA)).containsEntry("captcha", "image");
  }
}
