package io.governor.core.admission;

import static io.governor.core.admission.Site.post;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.http.PlainRequest;
import io.governor.core.policy.Policies;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Limits that count only failures. The name is in the query here, which counts as the form does.
 */
class GuessingTest {
  private final Site site = new Site(Recipes.conf("Stop password guessing"));

  @ParameterizedTest
  @CsvSource({
    "401, , true",
    "500, , true",
    "302, /login?error, true",
    "302, https://shop.example/login;jsessionid=1?error=true&a=b, true",
    "302, login?error, true",
    "302, ?error, true",
    "302, /a b, true",
    "302, /login?logout, false",
    "302, /, false",
    "200, , false"
  })
  void onlyAFailureStaysCharged(int status, String location, boolean counts) {
    for (int i = 0; i < 5; i++) {
      assertThat(guess("ana", "192.0.2.1", status, location)).isEqualTo(200);
    }

    assertThat(guess("ANA+", "192.0.2.1", status, location)).isEqualTo(counts ? 429 : 200);
  }

  @Test
  void containersFormIsLimitedAtEveryPathThatItAnswers() {
    var form = new Site(Recipes.conf("Stop guessing at the container's form"));
    form.begin(5, post("/j_security_check?j_username=ana"));

    assertThat(form.send(post("/priv/j_security_check?j_username=ana")).status()).isEqualTo(429);
    assertThat(form.send(post("/priv/j_security_check?j_username=bo")).status()).isEqualTo(200);
  }

  @Test
  void guessesSentAtOnceOrAbandonedCannotExceedTheLimit() {
    var guesses = site.begin(7, post("/login?username=ana"));
    assertThat(guesses).map(Site.Visit::status).containsExactly(200, 200, 200, 200, 200, 429, 429);

    guesses.forEach(Site.Visit::end);
    assertThat(site.send(post("/login?username=ana")).status()).isEqualTo(429);
  }

  @Test
  void oneStrangerCannotLockAnAccountOutAndManyGetOnlySoFar() {
    for (int i = 0; i < 200; i++) {
      guess("ana", "192.0.2.66", 401, null);
    }
    assertThat(guess("ana", "192.0.2.1", 302, "/")).isEqualTo(200);

    assertThat(
            IntStream.range(0, 200).filter(i -> guess("ana", "198.51.100." + i, 401, null) == 200))
        .hasSize(95);
  }

  @Test
  void guessCannotPoseAsAPreflight() {
    var anyMethod =
        new Site(Recipes.conf("Stop password guessing").replace("POST /login", "/login"));
    var guess =
        PlainRequest.of("OPTIONS", "/login?username=ana")
            .with("Origin", "https://any.example")
            .with("Access-Control-Request-Method", "POST");

    assertThat(anyMethod.statuses(6, guess)).endsWith(200, 429);
  }

  @Test
  void nameThatIsGivenTwiceIsRefusedUnlessInADryRun() {
    var twice = post("/login?username=x&username=ana");
    var trial = new Site("mode = dry-run\n" + Recipes.conf("Stop password guessing"));

    assertThat(site.send(twice).body()).contains("400", "bad-field");
    assertThat(trial.send(twice).status()).isEqualTo(200);
    assertThat(trial.observed).contains("would refuse limit guesses 127.0.0.1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          limits.a { rate = "1/s", count {} }                  | limits.a.count: needs a "status" or a "redirect"
          limits.a { rate = "1/s", count.status = 4010 }       | limits.a.count.status: expected a whole number
          limits.a { rate = "1/s", count.redirect = error }    | limits.a.count.redirect: "error" is not like
          limits.a { concurrent = 1, count.status = 401 }      | limits.a.count: has no meaning without a "rate"
          limits.a { rate = "1/s", key = form }                | limits.a.key: expected address
          groups.g { key = "form:user", values = ana }         | groups.g.key: a group cannot go by a field
          """)
  void mistakeNamesItsLine(String conf, String message) {
    assertThat(Policies.mistakeIn("\n" + conf)).startsWith("governor.conf:2: " + message);
  }

  private int guess(String name, String address, int status, String location) {
    var visit = site.begin(post("/login?username=" + name).from(address));
    visit.admission.noteAnswer(status, location);
    visit.end();
    return visit.status();
  }
}
