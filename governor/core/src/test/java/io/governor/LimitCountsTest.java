package io.governor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.governor.runtime.Site;
import org.junit.jupiter.api.Test;

class LimitCountsTest {
  @Test
  void codeLooksAtGivesBackAndResetsTheCountOfRequests() {
    String conf =
        """
        limits.guesses { key = ["form:user", address], rate = "3/h" }
        routes = [{ match = "/login", limits = [guesses] }]
        """;
    try (var site = new Site(conf)) {
      Limit guesses = Governor.sharing(site.node).limit("guesses");
      assertThat(site.served(4, "/login?user=ana")).isEqualTo(3);
      assertThat(guesses.remaining("Ana", "127.0.0.1")).isZero();

      guesses.giveBack(1, "ana", "127.0.0.1");
      assertThat(site.served(4, "/login?user=ana")).isEqualTo(1);
      guesses.reset("ana", "127.0.0.1");
      assertThat(guesses.remaining("ana", "127.0.0.1")).isEqualTo(3);
      assertThatThrownBy(() -> guesses.reset("ana"))
          .hasMessage("a key by form:user and address takes 2 values, not 1");
    }
  }
}
