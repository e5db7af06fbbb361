package io.governor.core.conf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.governor.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class BracketsTest {
  @Test
  void theSampleConfWithoutAnyOneClosingBraceIsFaultedWithinThatBlock() throws IOException {
    String sample =
        Files.readString(Project.root().resolve("conf/governor.conf"))
            .replaceAll("#.*", "")
            .replaceAll("\"[^\"\n]*\"|\\$\\{[^}]*}", "text");
    List<Integer> braces =
        Pattern.compile("}").matcher(sample).results().map(MatchResult::start).toList();

    assertThat(braces).isNotEmpty();
    for (int brace : braces) {
      int opening = brace;
      for (int depth = 1; depth > 0; ) {
        char c = sample.charAt(--opening);
        depth += c == '}' ? 1 : c == '{' ? -1 : 0;
      }
      int first = lineAt(sample, opening);
      int last = lineAt(sample, brace) + 1;
      assertThatThrownBy(
              () -> ConfFile.parse(sample.substring(0, brace) + sample.substring(brace + 1)))
          .satisfies(
              e ->
                  assertThat(Integer.parseInt(e.getMessage().split(":", 3)[1]))
                      .as(e.getMessage())
                      .isBetween(first, last));
    }
  }

  @Test
  void indentationTellsWhichOfTwoNestedBracesIsOpen() {
    String conf =
        """
        limits {
          a { rate = "1/s" } # A } in a comment closes nothing.
          b { rate = "}"
          c { rate = "1/s" }
        }
        mode = enforce
        """;
    assertThatThrownBy(() -> ConfFile.parse(conf))
        .hasMessageStartingWith("governor.conf:3: not valid HOCON: the { on this line");
  }

  private static int lineAt(String text, int index) {
    return 1 + (int) text.substring(0, index).chars().filter(c -> c == '\n').count();
  }
}
