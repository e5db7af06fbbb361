package io.governor.tomcat.connection;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.client.Address;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OpenConnectionsTest {
  private static final Address A = Address.parse("192.0.2.1");
  private static final Address B = Address.parse("192.0.2.2");

  private final OpenConnections<String> byAddress = new OpenConnections<>();

  @BeforeEach
  void fill() {
    List.of("b1", "b2").forEach(connection -> byAddress.add(B, connection));
    List.of("a1", "a2", "a3", "a4", "a5").forEach(connection -> byAddress.add(A, connection));
  }

  @Test
  void heaviestAddressLosesItsOldestUntilItIsHeaviestNoMore() {
    assertThat(byAddress.thin(3, any -> true)).containsExactly("a1", "a2", "a3");
    assertThat(byAddress.thin(2, any -> true)).containsExactlyInAnyOrder("a4", "b1");
    assertThat(byAddress.size()).isEqualTo(2);
  }

  @Test
  void busyConnectionsArePassedOver() {
    assertThat(byAddress.thin(5, List.of("a4", "b2")::contains)).containsExactly("a4", "b2");
  }

  @Test
  void connectionThatWasThinnedOutIsNotCountedDownAgainWhenItCloses() {
    byAddress.thin(1, any -> true);
    byAddress.remove(A, "a1");

    assertThat(List.of(byAddress.size(), byAddress.heldBy(A))).containsExactly(6, 4);
  }
}
