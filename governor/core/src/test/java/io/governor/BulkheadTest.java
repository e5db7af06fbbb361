package io.governor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class BulkheadTest {
  private Governor governor;

  @BeforeEach
  void load(@TempDir Path folder) throws IOException {
    String conf =
        """
        bulkheads {
          patient { max = 1, queue = 1, wait = 1min }
          brief   { max = 1, queue = 1, wait = 20ms }
          curt    { max = 1, wait = 0s }
          trial   { max = 1, wait = 0s, mode = dry-run }
        }
        """;
    governor = Governor.load(Files.writeString(folder.resolve("governor.conf"), conf));
  }

  @AfterEach
  void close() {
    governor.close();
  }

  @Test
  void permitThatIsClosedTwiceIsFreedOnce() {
    Bulkhead patient = governor.bulkhead("patient");
    Decision first = patient.tryAcquire();
    first.close();
    Decision second = patient.tryAcquire();
    first.close();

    assertThat(second.admitted()).isTrue();
    Decision third = patient.tryAcquire();
    assertThat(third).hasToString("refused by bulkhead patient: queue-full");
    assertThat(third.retryAfter()).isPositive();
  }

  @Test
  void closingARefusalFreesNothing() {
    Bulkhead curt = governor.bulkhead("curt");
    curt.tryAcquire();
    curt.tryAcquire().close();

    assertThat(curt.tryAcquire().admitted()).isFalse();
  }

  @Test
  void waiterGetsThePermitThatIsFreed() throws Exception {
    Bulkhead patient = governor.bulkhead("patient");
    Decision holder = patient.acquire();
    var waiter = new FutureTask<>(patient::acquire);
    startAndAwaitBlocked(waiter);

    holder.close();

    assertThat(waiter.get().admitted()).isTrue();
  }

  @Test
  void waiterIsRefusedAtItsDeadline() throws InterruptedException {
    Bulkhead brief = governor.bulkhead("brief");
    brief.acquire();

    assertThat(brief.acquire().reason()).isEqualTo("waited-too-long");
  }

  @Test
  void interruptedWaiterKeepsNeitherPlaceNorPermit() throws Exception {
    Bulkhead patient = governor.bulkhead("patient");
    Decision holder = patient.acquire();
    var waiter = new FutureTask<>(patient::acquire);

    startAndAwaitBlocked(waiter).interrupt();

    assertThatThrownBy(waiter::get).hasCauseInstanceOf(InterruptedException.class);
    holder.close();
    assertThat(patient.tryAcquire().admitted()).isTrue();
  }

  @Test
  void dryRunAdmitsWhatItWouldRefuse() {
    Bulkhead trial = governor.bulkhead("trial");
    trial.tryAcquire();

    assertThat(trial.tryAcquire().admitted()).isTrue();
  }

  @Test
  void wrappedDataSourceHoldsAPermitForEachOpenConnection() throws SQLException {
    DataSource wrapped = governor.bulkhead("curt").wrap(h2("jdbc:h2:mem:"));

    try (Connection only = wrapped.getConnection()) {
      assertThat(only.isValid(5)).isTrue();
      assertThatThrownBy(wrapped::getConnection)
          .isInstanceOf(SQLTransientConnectionException.class)
          .hasMessage("refused by bulkhead curt: queue-full");
    }
    wrapped.getConnection().close();
  }

  @Test
  void connectionThatCannotBeMadeGivesItsPermitBack() {
    Bulkhead curt = governor.bulkhead("curt");

    assertThatThrownBy(curt.wrap(h2("jdbc:h2:mem:absent;IFEXISTS=TRUE"))::getConnection)
        .hasMessageContaining("not found");
    assertThat(curt.tryAcquire().admitted()).isTrue();
  }

  @Test
  void unknownNameIsToldWithTheKnownOnes() {
    assertThatThrownBy(() -> governor.bulkhead("search"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessage(
            "the conf has no bulkhead \"search\", only [brief, curt, patient, trial, workers]");
  }

  private static Thread startAndAwaitBlocked(Runnable task) {
    var thread = new Thread(task);
    thread.start();
    await()
        .pollInterval(Duration.ofMillis(5))
        .atMost(Duration.ofSeconds(30))
        .until(() -> thread.getState() == Thread.State.TIMED_WAITING);
    return thread;
  }

  private static DataSource h2(String url) {
    var source = new JdbcDataSource();
    source.setURL(url);
    return source;
  }
}
