package io.governor.core.admission;

import static io.governor.core.admission.Site.get;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.client.Address;
import io.governor.core.policy.Policies;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Lists as they are published, and groups that are denied. */
class ListsTest {
  @TempDir Path folder;
  private Site site;

  @BeforeEach
  void followTheRecipe() {
    Policies.save(folder, "cdn.txt", "192.0.2.0/28\r\n2001:db8:cd::/48");
    Policies.save(
        folder,
        "drop.txt",
        "\uFEFF; A list, of today\n; 198.51.100.9\n198.51.100.16/28 ; SBL1, 2\n# more\n198.51.100.7;abuse\n");
    Policies.save(folder, "revoked.txt", "k-1*  # leaked");
    String conf = Recipes.conf("Block addresses, keys, accounts and crawlers");
    site =
        new Site(
            Policies.in(folder, conf.replace("${?OFFICE}", "\"203.0.113.1, 203.0.113.8/29,\"")));
  }

  @ParameterizedTest
  @CsvSource({"198.51.100.17, 403", "198.51.100.7, 403", "203.0.113.66, 403", "198.51.100.9, 200"})
  void addressesComeFromFilesWithEitherKindOfComment(String visitor, int status) {
    var request = get("/").from("192.0.2.1").with("X-Forwarded-For", visitor);

    assertThat(site.send(request).status()).isEqualTo(status);
  }

  @Test
  void oneVariableHoldsSeveralAddresses() {
    assertThat(List.of("203.0.113.1", "203.0.113.9", "203.0.113.2"))
        .map(
            address ->
                site.enforcement.policy().clients().unlimited().contains(Address.parse(address)))
        .containsExactly(true, true, false);
  }

  @ParameterizedTest
  @CsvSource({
    "User-Agent, Mozilla/5.0 (compatible; examplebot/2.1), 403",
    "User-Agent, Mozilla/5.0 (Example), 200",
    "X-Api-Key, k-1*, 403",
    "X-Api-Key, k-12, 200"
  })
  void groupIsDeniedByAValueOrByAWordInIt(String header, String value, int status) {
    assertThat(site.send(get("/").with(header, value)).status()).isEqualTo(status);
  }

  @Test
  void accountIsDeniedOnceItsLoginIsKnown() {
    var visit = site.begin(get("/"));

    assertThat(visit.admission.awaitsAccount()).isTrue();
    assertThat(visit.signIn("Mallory").status()).isEqualTo(403);
    assertThat(site.observed).containsExactly("refused deny-list groups.closed.deny mallory");
    assertThat(site.holdsNothing()).isTrue();
    assertThat(site.begin(get("/")).signIn("ana").status()).isEqualTo(200);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          clients.deny.file = two.txt     | two.txt:2: clients.deny.file: expected one value a line
          clients.deny.file = bad.txt     | bad.txt:2: clients.deny.file: "shop.example" is not an IP address
          clients.deny.file = none.txt    | governor.conf:1: clients.deny.file: none.txt does not exist
          clients.deny = drop.txt         | name a file as { file = "NAME" }
          clients.deny = "192.0.2.1,x"    | governor.conf:1: clients.deny: "x" is not an IP address
          groups.g { key = "header:User-Agent", values = "Bot*" } | governor.conf:1: groups.g.values: the only pattern is
          groups.g { key = route, values = a, deny = true }       | governor.conf:1: groups.g.deny: a route is no client
          """)
  void mistakeNamesItsLine(String conf, String message) {
    Policies.save(folder, "two.txt", "192.0.2.1\n192.0.2.2;192.0.2.3");
    Policies.save(folder, "bad.txt", "192.0.2.1\nshop.example");

    assertThat(Policies.mistakeIn(folder, conf)).contains(message);
  }
}
