package io.governor.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.jr.ob.JSON;
import io.governor.core.conf.ConfException;
import io.governor.core.conf.Setting;
import io.governor.runtime.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** The conf, written as Spring's {@code governor.*} properties. */
class PropertiesTest {
  @TempDir Path folder;
  private final Map<String, Object> variables = new HashMap<>();
  private ConfigurableApplicationContext context;

  @AfterEach
  void close() {
    if (context != null) {
      context.close();
    }
  }

  @Test
  void yamlGivesWhatTheConfWouldInAnyOfSpringsSpellings() throws IOException {
    variables.put("BURST", "7");

    Node node =
        start(
            """
            governor:
              admin.port: off
              clients:
                trustedProxies: [10.0.0.1, 10.0.0.2]
                deny: []
              limits:
                perBuyer: { key: [address, path], rate: 5/min, burst: "${BURST}" }
              gates.sale.captcha: off
              routes:
                - { match: POST /order, limits: [perBuyer], gate: sale }
                - { match: GET /old, switched_off: true }
                - { match: GET /list, cache: {} }
            """);

    assertThat(node.conf().policy().limits()).containsOnlyKeys("perBuyer");
    assertThat(setting("limits.perBuyer.burst").text()).isEqualTo("7");
    assertThat(setting("clients.trusted-proxies").list())
        .map(Setting::text)
        .containsExactly("10.0.0.1", "10.0.0.2");
    assertThat(setting("clients.deny").list()).isEmpty();
    List<Setting> routes = setting("routes").list();
    assertThat(routes.get(1).flattened().get("switched-off").flag()).isTrue();
    assertThat(routes.get(2).named()).containsKey("cache");
    assertThat(routes.get(2).origin()).hasToString("application.yml:12");
  }

  @Test
  void profileMergesBlocksAndReplacesListsAndAllOfThemWinOverTheFile() throws IOException {
    Path conf =
        Files.writeString(
            folder.resolve("own.conf"), "limits.api { rate = \"1/s\", burst = 3, key = path }");

    start(
        """
        governor:
          limits.api: { rate: 2/s, burst: 4 }
          routes: [{ match: /a, max: 1 }, { match: /b, max: 1 }]
        ---
        spring.config.activate.on-profile: sale
        governor:
          limits.api.rate: 9/s
          routes: [{ match: /c, limits: api }]
        """,
        "--spring.profiles.active=sale",
        "--governor.conf=" + conf);

    assertThat(List.of("rate", "burst", "key"))
        .map(key -> setting("limits.api." + key).text())
        .containsExactly("9/s", "4", "path");
    assertThat(setting("routes").list())
        .singleElement()
        .extracting(route -> route.named().keySet(), InstanceOfAssertFactories.COLLECTION)
        .containsOnly("match", "limits");
  }

  @Test
  void variableSetsAKeyAndOneThatIsNoKeyIsLetBe() throws IOException {
    variables.put("GOVERNOR_LIMITS_PERBUYER_RATE", "8/s");
    variables.put("GOVERNOR_OVERLOADSTATUS", "429");
    variables.put("GOVERNOR_SERVICE_HOST", "10.0.0.9");

    Node node = start("governor.limits.per-buyer.rate: 1/s");

    assertThat(node.conf().policy().limits()).containsOnlyKeys("per-buyer");
    assertThat(setting("limits.per-buyer.rate").text()).isEqualTo("8/s");
    assertThat(setting("overload-status").text()).isEqualTo("429");
  }

  @Test
  void unknownKeyFailsTheStartWithItsLine() {
    assertThatThrownBy(() -> start("governor:\n  limits.api:\n    rate: 1/s\n    brust: 5"))
        .rootCause()
        .isInstanceOf(ConfException.class)
        .hasMessageStartingWith("application.yml:4: limits.api.brust: unknown key");
  }

  @Test
  void listInBothTheFileAndThePropertiesIsAMistake() throws IOException {
    Path conf = Files.writeString(folder.resolve("own.conf"), "clients.deny = [\"192.0.2.1\"]");

    assertThatThrownBy(() -> start("governor.clients.deny: [192.0.2.2]", "--governor.conf=" + conf))
        .rootCause()
        .hasMessageContainingAll("application.yml:1: clients.deny: set twice", "own.conf:1");
  }

  @Test
  void metadataOffersTheConfsKeysAndNotTheLaunchers() throws IOException {
    Map<String, Object> metadata =
        JSON.std.mapFrom(
            Path.of("target/classes/META-INF/spring-configuration-metadata.json").toFile());

    assertThat((List<?>) metadata.get("properties"))
        .<Object>map(property -> ((Map<?, ?>) property).get("name"))
        .contains("governor.enabled", "governor.admin.port", "governor.limits", "governor.routes")
        .doesNotContain("governor.server.port", "governor.apps");
  }

  private Node start(String yaml, String... more) throws IOException {
    var arguments = new ArrayList<>(List.of(more));
    arguments.add(
        "--spring.config.location="
            + Files.writeString(folder.resolve("application.yml"), yaml).toUri());
    var environment = new StandardEnvironment();
    String name = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
    environment
        .getPropertySources()
        .replace(name, new SystemEnvironmentPropertySource(name, variables));
    context =
        new SpringApplicationBuilder(GovernorAutoConfiguration.class)
            .environment(environment)
            .web(WebApplicationType.NONE)
            .bannerMode(Banner.Mode.OFF)
            .run(arguments.toArray(String[]::new));
    return context.getBean(Node.class);
  }

  private Setting setting(String key) {
    return context.getBean(Node.class).conf().whole().flattened().get(key);
  }
}
