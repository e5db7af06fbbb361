package io.governor.core.gate;

import static org.assertj.core.api.Assertions.assertThat;

import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.Random;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HmacTest {
  @ParameterizedTest
  @ValueSource(ints = {32, 63, 64, 65, 200})
  void agreesWithTheJdksForMessagesOfAnyLength(int keyLength) throws GeneralSecurityException {
    var random = new Random(keyLength);
    var key = new byte[keyLength];
    random.nextBytes(key);
    var ours = new Hmac(key);
    Mac theirs = Mac.getInstance("HmacSHA256");
    theirs.init(new SecretKeySpec(key, "HmacSHA256"));

    for (int length = 0; length < 200; length++) {
      var message = new byte[length];
      random.nextBytes(message);
      int cut = random.nextInt(length + 1);

      assertThat(ours.sign(message, cut, Arrays.copyOfRange(message, cut, length)))
          .isEqualTo(theirs.doFinal(message));
    }
  }
}
