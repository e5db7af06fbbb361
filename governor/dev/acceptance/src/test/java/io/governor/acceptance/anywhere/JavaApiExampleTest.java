package io.governor.acceptance.anywhere;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.testing.JavaProcess;
import io.governor.testing.Project;
import io.governor.testing.TempFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class JavaApiExampleTest {
  @Test
  void exampleInTheDocsCompilesAndPrintsWhatTheyShow() throws IOException {
    String page = Files.readString(Project.root().resolve("docs/java-api.md"));
    var arguments = new ArrayList<>(JavaProcess.QUICK_START);
    arguments.addAll(List.of("-cp", Project.launcherJar().toString(), "Example.java"));

    try (var folder = new TempFolder("example")) {
      folder.write("governor.conf", firstBlock("hocon", page));
      folder.write("Example.java", firstBlock("java", page));
      try (var example = JavaProcess.start(folder.path(), Map.of(), arguments)) {
        assertThat(example.awaitExit()).as(example::output).isZero();
        assertThat(example.output().lines())
            .containsSubsequence(firstBlock("text", page).lines().toList());
      }
    }
  }

  private static String firstBlock(String language, String page) {
    var block = Pattern.compile("(?s)```" + language + "\n(.*?)```");
    return block.matcher(page).results().findFirst().orElseThrow().group(1);
  }
}
