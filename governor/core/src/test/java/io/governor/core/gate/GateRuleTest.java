package io.governor.core.gate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.governor.core.conf.ConfException;
import io.governor.core.conf.ConfFile;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GateRuleTest {
  @Test
  void emptyGateAsksForWorkAndGivesOneUseForAMinute() {
    assertThat(GateRule.read("sale", ConfFile.parse("")).describe())
        .startsWith("captcha proof-of-work, a hidden path is good for 1 use in 1min");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "opens = \"2030-06-18T10:00:00\" | is not a time with an offset",
        "opens = \"2030-06-18T10:00Z\", closes = \"2030-06-18T11:00+08:00\" | later than opens",
        "captcha = imgae | did you mean \"image\"",
        "bind = account | expected auto, address or",
        "hidden-path.ttl = 0s | from 1ms to 1day",
        "hidden-path.uses = 0 | from 1 to 10000",
        "challenges = \"2000000/day\" | at most 1000000"
      })
  void mistakeNamesItsCause(String conf, String message) {
    assertThatThrownBy(() -> GateRule.read("sale", ConfFile.parse(conf)))
        .isInstanceOf(ConfException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "hunter2",
        "aaaaaaaaaaaaaaaabbbbbbbbbbbbbbbb",
        "change-it!change-it!change-it!change-it!"
      })
  void weakSecretIsRefusedWithoutBeingShown(String weak) {
    assertThatThrownBy(() -> secret(weak))
        .hasMessageContaining("too weak")
        .hasMessageNotContaining(weak);
  }

  /** The expected value is from {@code openssl dgst -sha256 -hmac}. */
  @Test
  void eachCopyOfASecretSignsAsHmacSha256() {
    Secret secret = secret("3f9a1c07e2b84d56a0c9e71b5d3f8a24");
    secret.sign(new byte[] {1}, 1, "");

    assertThat(HexFormat.of().formatHex(secret.sign(new byte[0], 0, "a")))
        .isEqualTo("4f3f9c92fac448afd753a6eac1d91ba177bfac780ed3264d39bfa2e2a952953b");
    assertThat(secret.toString()).doesNotContain("3f9a");
  }

  private static Secret secret(String text) {
    return Secret.read(
        ConfFile.parse("secret = \"" + text + "\"").block("secret").require("secret"));
  }
}
