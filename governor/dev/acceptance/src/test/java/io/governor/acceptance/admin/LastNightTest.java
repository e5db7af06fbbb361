package io.governor.acceptance.admin;

import static io.governor.acceptance.Http.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.acceptance.Launcher;
import io.governor.testing.ChildProcess;
import io.governor.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The recipe of docs/recipes.md, with its conf and its commands as they stand there. */
class LastNightTest {
  private static final String RULES =
      """
      clients.trusted-proxies = ["127.0.0.1"]
      limits.api { key = address, rate = "1/day" }
      limits.trial { rate = "1/day", mode = dry-run }
      routes = [{ match = "/api/*", limits = [api] }, { match = "/tried", limits = [trial] }]
      """;

  @Test
  void theDashboardTheLogAndTheAccessLogTellOfAFlood() throws IOException {
    try (Launcher server = Launcher.serving(recipe("hocon") + RULES)) {
      for (int i = 0; i < 21; i++) {
        server.http().get("/api/items/" + (100 + i), "X-Forwarded-For", "203.0.113.7");
      }
      server.http().get("/tried");
      server.http().get("/tried");
      String commands =
          "cd '%s'\n%s"
              .formatted(server.file(""), recipe("sh").replace("9090", "" + server.admin().port()));

      eventually(
          () -> {
            String output = ChildProcess.run(List.of("sh", "-c", commands));
            return List.of(
                    "\"by\":\"limit api\"",
                    "\"refused\":20,",
                    " 20 limit api over-rate\n",
                    " 1 dry-run limit trial over-rate\n")
                .stream()
                .allMatch(output::contains);
          });
      server.process().terminate();
      assertThat(server.process().output())
          .containsOnlyOnce("Incident from ")
          .contains(
              "limit api refused 20; routes \"GET /api/items/{id}\" 100%; clients \"203.0.113.7\"");
      try (var replay =
          Launcher.command("replay", "" + server.confFile(), "" + server.file("access.log"))) {
        assertThat(replay.awaitExit()).as(replay.output()).isZero();
        assertThat(replay.output()).contains("203.0.113.7");
      }
    }
  }

  private static String recipe(String language) throws IOException {
    String page = Files.readString(Project.root().resolve("docs/recipes.md"));
    Matcher block =
        Pattern.compile("(?s)## Find out what happened last night.*?```" + language + "\n(.*?)```")
            .matcher(page);
    assertThat(block.find()).isTrue();
    return block.group(1);
  }
}
