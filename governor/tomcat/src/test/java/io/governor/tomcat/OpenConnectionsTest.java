package io.governor.tomcat;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.client.Address;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OpenConnectionsTest {
  private static final Address A = Address.parse("192.0.2.1");
  private static final Address B = Address.parse("192.0.2.2");

  private final OpenConnections<String> crowd = new OpenConnections<>();

  @BeforeEach
  void fill() {
    List.of("b1", "b2").forEach(connection -> crowd.add(B, connection));
    List.of("a1", "a2", "a3", "a4", "a5").forEach(connection -> crowd.add(A, connection));
  }

  @Test
  void heaviestAddressLosesItsOldestUntilItIsHeaviestNoMore() {
    assertThat(crowd.thin(3, any -> true)).containsExactly("a1", "a2", "a3");
    assertThat(crowd.thin(2, any -> true)).containsExactlyInAnyOrder("a4", "b1");
    assertThat(crowd.size()).isEqualTo(2);
  }

  @Test
  void busyConnectionsArePassedOver() {
    assertThat(crowd.thin(5, List.of("a4", "b2")::contains)).containsExactly("a4", "b2");
  }

  @Test
  void connectionThatWasThinnedOutIsNotCountedDownAgainWhenItCloses() {
    crowd.thin(1, any -> true);
    crowd.remove(A, "a1");

    assertThat(List.of(crowd.size(), crowd.heldBy(A))).containsExactly(6, 4);
  }
}
