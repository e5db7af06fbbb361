package io.governor.runtime;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.conf.ConfFile;
import io.governor.core.conf.Setting;
import io.governor.core.conf.Sources;
import io.governor.core.time.ManualTime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The confs here have two keys: {@code value}, and {@code file}, whose text stands for one. */
class ReloaderTest {
  private static final int POLLS_IN_TWO_SECONDS = 8;

  private final ManualTime time = new ManualTime();
  private final List<String> applied = new ArrayList<>();
  @TempDir Path folder;
  private Path conf;
  private Reloader reloader;

  @BeforeEach
  void start() throws IOException {
    conf = Files.createSymbolicLink(folder.resolve("live"), release("0")).resolve("g.conf");
    var sources = new Sources(conf);
    ConfFile.read(sources);
    reloader = new Reloader(ConfSource.file(conf), sources, this::check, time);
  }

  @Test
  void appliesAnEditOnceItHasStoodStillForHalfASecond() throws IOException {
    for (String partial : List.of("value = 1", "value = 12", "value = 123")) {
      Files.writeString(conf, partial);
      poll(2);
    }
    assertThat(applied).isEmpty();

    poll(1);
    assertThat(applied).containsExactly("123");
    poll(POLLS_IN_TWO_SECONDS);
    assertThat(reloader.status().version()).isEqualTo(2);
  }

  @Test
  void noticesRenamesAndSwappedLinksOfTheSameSizeAndTime() throws IOException {
    for (String value : List.of("1", "2")) {
      Files.move(release(value).resolve("g.conf"), conf, ATOMIC_MOVE);
      poll(POLLS_IN_TWO_SECONDS);
    }
    for (String value : List.of("3", "4")) {
      Path link = Files.createSymbolicLink(folder.resolve("next"), release(value));
      Files.move(link, conf.getParent(), ATOMIC_MOVE);
      poll(POLLS_IN_TWO_SECONDS);
    }
    assertThat(applied).containsExactly("1", "2", "3", "4");
  }

  @Test
  void aFileThatIsNamedForTheFirstTimeMustStandStillToo() throws IOException {
    Files.writeString(conf, "file = list.txt");
    for (int lines = 1; lines <= 6; lines++) {
      Files.writeString(conf.resolveSibling("list.txt"), "x".repeat(lines));
      poll(1);
    }
    poll(POLLS_IN_TWO_SECONDS);
    assertThat(applied).containsExactly("xxxxxx");
  }

  @Test
  void aNamedFileThatIsEmptiedChangesNothing() throws IOException {
    Path list = Files.writeString(conf.resolveSibling("list.txt"), "a member");
    Files.writeString(conf, "file = list.txt");
    poll(POLLS_IN_TWO_SECONDS);
    Files.writeString(list, "");
    poll(POLLS_IN_TWO_SECONDS);
    assertThat(reloader.status().rejected()).contains("list.txt", "has been emptied");

    Files.writeString(list, "# nobody");
    poll(POLLS_IN_TWO_SECONDS);
    assertThat(applied).containsExactly("a member", "# nobody");
  }

  @Test
  void reportsEachBadStateUntilAGoodOneFollows() throws IOException {
    Files.writeString(conf, "value = \"cut");
    poll(POLLS_IN_TWO_SECONDS);
    assertThat(reloader.status().rejected()).contains("g.conf:1", "not valid HOCON");

    Files.delete(conf);
    poll(POLLS_IN_TWO_SECONDS);
    assertThat(reloader.status().rejected()).contains("g.conf does not exist");

    Files.writeString(conf, "value = crash");
    poll(POLLS_IN_TWO_SECONDS);
    assertThat(reloader.status().rejected()).contains("a driver's class");

    Files.writeString(conf, "file = later.txt");
    poll(POLLS_IN_TWO_SECONDS);
    assertThat(reloader.status().rejected()).contains("later.txt does not exist");
    assertThat(reloader.status().version()).isEqualTo(1);

    Files.writeString(conf.resolveSibling("later.txt"), "here");
    poll(POLLS_IN_TWO_SECONDS);
    assertThat(applied).containsExactly("here");
    assertThat(reloader.status().rejected()).isNull();
  }

  private Reloader.Edit check(Setting whole) {
    var block = whole.block("value", "file");
    String value =
        block
            .find("file")
            .map(name -> name.file().text())
            .orElseGet(() -> block.require("value").text());
    return () -> {
      if (value.equals("crash")) {
        throw new NoClassDefFoundError("a driver's class");
      }
      applied.add(value);
      return List.of();
    };
  }

  private Path release(String value) throws IOException {
    Path release = Files.createDirectory(folder.resolve("release-" + value));
    Path file = Files.writeString(release.resolve("g.conf"), "value = " + value);
    Files.setLastModifiedTime(file, FileTime.fromMillis(0));
    return release;
  }

  private void poll(int times) {
    for (int i = 0; i < times; i++) {
      time.advanceNanos(ConfWatcher.POLL_NANOS);
      reloader.poll();
    }
  }
}
