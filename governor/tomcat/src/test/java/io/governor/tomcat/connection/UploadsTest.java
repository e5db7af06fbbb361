package io.governor.tomcat.connection;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.client.Address;
import io.governor.tomcat.connection.Uploads.Claim;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UploadsTest {
  private static final int PLACES = 150;

  private final Uploads uploads = new Uploads();

  @ParameterizedTest
  @CsvSource({
    "1, FLOWING, 75",
    "1, TRICKLING, 4",
    "1, SPARED, 150",
    "30, FLOWING, 146",
    "30, TRICKLING, 4"
  })
  void addressesThatAskWithoutEndGetTheirShare(int addresses, Claim claim, int share) {
    for (int i = 0; i < 1000; i++) {
      uploads.take(Address.parse("192.0.2." + i % addresses), claim, PLACES);
    }

    assertThat(uploads.taken()).isEqualTo(share);
  }

  @Test
  void oneIpv6NetworkIsOneAddressAndAPlaceComesBackOnce() {
    Uploads.Place place = uploads.take(Address.parse("2001:db8::1"), Claim.FLOWING, 2);
    assertThat(uploads.take(Address.parse("2001:db8::2"), Claim.FLOWING, 2)).isNull();

    place.close();
    place.close();

    assertThat(uploads.taken()).isZero();
    assertThat(uploads.take(Address.parse("2001:db8::2"), Claim.FLOWING, 2)).isNotNull();
  }
}
