package io.governor.tomcat.budget;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.governor.core.bulkhead.ThreadLimit;
import io.governor.core.conf.ConfException;
import io.governor.core.conf.ConfFile;
import io.governor.core.conf.Sources;
import io.governor.runtime.Conf;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BudgetTest {
  private static final String POOL = "databases.main { url = \"jdbc:h2:mem:\", pool = 20 }\n";

  @ParameterizedTest
  @CsvSource({
    "'', 600, 100000, 10240, 4096, 1536",
    "'server.tls {}', 600, 100000, 2560, 2560, 1536",
    "'', 600, 1024, 748, 748, 561",
    "'server { max-connections = 100, accept-count = 7 }', 600, 100000, 100, 7, 75"
  })
  void connectionsFitTheHeapAndTheDescriptorsUnlessWritten(
      String conf, long heapMb, long descriptors, int connections, int backlog, int waiting) {
    Budget budget = derive(POOL + conf, new Machine(heapMb << 20, 8L << 30, descriptors, 16));

    assertThat(budget.maxConnections().value()).isEqualTo(connections);
    assertThat(budget.acceptCount().value()).isEqualTo(backlog);
    assertThat(budget.waiting().value()).isEqualTo(waiting);
    assertThat(budget.warnings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"1, 1024", "2, 1024", "6, 3072", "64, 4096"})
  void backlogIsWhatTheProcessorsCanSoonTakeIn(int processors, int backlog) {
    Budget budget = derive(POOL, new Machine(1L << 30, 8L << 30, 100_000, processors));

    assertThat(budget.acceptCount().value()).isEqualTo(backlog);
  }

  @Test
  void writtenThreadsAreSharedAmongTheBulkheadsWithSomeToSpare() {
    Budget budget = derive(POOL + "server.max-threads = 80, bulkheads.search.max = 9");

    assertThat(budget.sharedThreads()).isEqualTo(new ThreadLimit(61, 61));
  }

  @ParameterizedTest
  @CsvSource({
    "512, 8192, 1000, 1310",
    "128, 8192, 327, 327",
    "384, 512, 256, 983",
    "32, 64, 200, 200"
  })
  void threadsOnAutoFitTheHeapAndTheContainer(
      long heapMb, long memoryMb, int platform, int virtual) {
    Budget budget = derive(POOL, new Machine(heapMb << 20, memoryMb << 20, 4096, 2));

    assertThat(budget.sharedThreads()).isEqualTo(new ThreadLimit(platform, virtual));
    assertThat(budget.maxThreads().value()).isGreaterThan(platform);
  }

  @Test
  void numbersThatCannotAllHoldAreNamed() {
    assertThat(derive(POOL + "server { max-threads = 10, max-connections = 5000 }").warnings())
        .satisfiesExactly(
            first -> assertThat(first).contains("a.conf:2: server.max-threads", "need 21 threads"),
            second ->
                assertThat(second).contains("server.max-connections", "4096 file descriptors"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          server.max-threads = 3, routes = [{ match = "/a", bulkhead = main, reserve = 4 }] | 3 threads are fewer than the 4 permits
          server.max-connections-per-address = 0 | from 1 to
          server.header-deadline = 10 | needs a unit
          server.min-rate.grace = 10ms | 1s or more
          server.min-rate.bodies = 1 | body
          """)
  void mistakesAreRefused(String conf, String reason) {
    assertThatThrownBy(() -> derive(POOL + conf))
        .isInstanceOf(ConfException.class)
        .hasMessageContainingAll("a.conf:2", reason);
  }

  private static Budget derive(String conf) {
    return derive(conf, new Machine(1L << 30, 8L << 30, 4096, 2));
  }

  private static Budget derive(String conf, Machine machine) {
    var whole = ConfFile.parse(conf, new Sources(Path.of("a.conf")));
    return Budget.derive(Conf.read(whole, Map.of(), false), machine);
  }
}
