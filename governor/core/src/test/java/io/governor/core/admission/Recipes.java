package io.governor.core.admission;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.testing.Project;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The confs that docs/recipes.md shows. */
final class Recipes {
  private Recipes() {}

  /** The first one under the heading. */
  static String conf(String heading) {
    try {
      String page = Files.readString(Project.root().resolve("docs/recipes.md"));
      Matcher block =
          Pattern.compile("(?s)## " + heading + "\n.*?```hocon\n(.*?)```").matcher(page);
      assertThat(block.find()).as(heading).isTrue();
      return block.group(1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
