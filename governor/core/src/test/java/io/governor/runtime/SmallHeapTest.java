package io.governor.runtime;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.conf.ConfStatus;
import io.governor.testing.JavaProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Very long lists are saved under a node with a heap of 128 MB. */
class SmallHeapTest {
  @Test
  void eachEditAppliesOrIsRejectedWithItsCause(@TempDir Path folder) {
    try (var node =
        JavaProcess.start(
            List.of(
                "-Xmx128m",
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                System.getProperty("java.class.path"),
                SmallHeapTest.class.getName(),
                folder.toString()))) {
      node.awaitOutput("members: applied");
      node.awaitOutput("tiny members: ");
      node.awaitOutput("long list in the conf: ");

      assertThat(node.output())
          .containsPattern("tiny members: .*list.txt:\\d+: groups.paid.file: .*half of the heap")
          .containsPattern("long list in the conf: .*deny.conf: .*half of the heap");
    }
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Path folder = Path.of(arguments[0]);
    Path list = Files.writeString(folder.resolve("list.txt"), "none");
    Path deny = Files.writeString(folder.resolve("deny.conf"), "# none");
    Path conf =
        Files.writeString(
            folder.resolve("governor.conf"),
            "include \"deny.conf\"\ngroups.paid { key = account, file = list.txt }");
    try (var node = new Node(ConfSource.file(conf), Host.FOREIGN, Map.of(), false)) {
      save("members", node, list, 16 << 20, i -> "customer-" + (1_000_000 + i), "");
      save("tiny members", node, list, 9 << 20, i -> "a", "");
      save(
          "long list in the conf",
          node,
          deny,
          6 << 20,
          i -> i == 0 ? "clients.deny = [" : "\"10.1.2.3\",",
          "]");
    }
  }

  private static void save(
      String what, Node node, Path file, int bytes, IntFunction<String> line, String end)
      throws IOException, InterruptedException {
    ConfStatus before = node.confStatus();
    Path draft = file.resolveSibling("draft");
    try (var out = Files.newBufferedWriter(draft)) {
      for (int i = 0, size = 100; size < bytes; i++) {
        String text = line.apply(i) + "\n";
        out.write(text);
        size += text.length();
      }
      out.write(end);
    }
    Files.move(draft, file, REPLACE_EXISTING);
    while (node.confStatus().equals(before)) {
      Thread.sleep(20);
    }
    System.out.println(what + ": " + requireNonNullElse(node.confStatus().rejected(), "applied"));
  }
}
