package io.governor.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.opentest4j.TestAbortedException;

class ChildProcessTest {
  @Test
  void waitingForOutputEndsWithTheProcessAndShowsWhatItPrinted() {
    try (var child = new ChildProcess(new ProcessBuilder("sh", "-c", "echo broken; exit 3"))) {
      assertThatThrownBy(() -> child.awaitOutput("ready"))
          .hasMessageContaining("exited with 3")
          .hasMessageEndingWith("broken\n");
    }
  }

  @Test
  void frozenServerDoesNotOutliveAKilledJvm() throws Exception {
    Programs.require("redis-server");
    String classPath = System.getProperty("java.class.path");
    try (var jvm = JavaProcess.start("-cp", classPath, Abandoner.class.getName())) {
      int port = Integer.parseInt(jvm.awaitOutput("port (\\d+)\n").group(1));
      assertThat(Ports.isOpen(port)).isTrue();

      jvm.kill();

      for (int tries = 0; tries < 300 && Ports.isOpen(port); tries++) {
        TimeUnit.MILLISECONDS.sleep(100);
      }
      assertThat(Ports.isOpen(port)).isFalse();
    }
  }

  @Test
  void missingProgramFailsInCiAndSkipsElsewhere() {
    var said = new ByteArrayOutputStream();
    var log = new PrintStream(said, true, UTF_8);

    assertThat(Programs.find("imaginary")).isEmpty();
    assertThat(Programs.missing("imaginary", true, log)).isInstanceOf(IllegalStateException.class);
    assertThat(Programs.missing("imaginary", false, log)).isInstanceOf(TestAbortedException.class);
    assertThat(said.toString(UTF_8)).contains("SKIPPED", "imaginary");
  }

  static final class Abandoner {
    public static void main(String[] arguments) throws InterruptedException {
      Redis redis = Redis.create();
      redis.freeze();
      System.out.println("port " + redis.port());
      TimeUnit.MINUTES.sleep(1);
    }
  }
}
