package io.governor.core.pool;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.governor.core.http.Layer;
import io.governor.core.policy.Policies;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(30)
class PoolTest {
  private String url = "jdbc:h2:mem:" + UUID.randomUUID();
  private final ThreadLocal<Borrower> request = new ThreadLocal<>();
  private Pool pool;

  @AfterEach
  void close() {
    pool.close();
  }

  @Test
  void borrowTimeoutOfZeroThrowsAtOnceWithTheNumbers() throws Exception {
    open(1, "0");
    Connection held = elsewhere(pool::getConnection).get();
    var borrower = TestPools.request();
    request.set(borrower);
    assertThatThrownBy(pool::getConnection)
        .isInstanceOf(SQLTransientConnectionException.class)
        .hasMessage("pool main: no connection within 0s (1 of 1 in use, 0 waiting)");
    assertThat(borrower.refusal().layer()).isEqualTo(Layer.POOL);
    held.close();
    assertThat(pool.inUse()).isZero();
    assertThat(pool.failures()).isEqualTo(1);
  }

  @Test
  void backgroundThreadWaitsForItsTimeoutEvenBelowHikarisFloor() throws Exception {
    open(1, "60ms");
    elsewhere(pool::getConnection).get();
    long start = System.nanoTime();
    assertThatThrownBy(pool::getConnection).hasMessageContaining("no connection within 60ms");
    assertThat(Duration.ofNanos(System.nanoTime() - start))
        .isGreaterThanOrEqualTo(Duration.ofMillis(60));
  }

  @Test
  void waitersAreServedInTurnAndAnInterruptedOneLosesNoConnection() throws Exception {
    open(1, "1min");
    Connection held = pool.getConnection();
    List<Future<Connection>> waiters = queueUp(3);
    waiters.get(0).cancel(true);
    eventually(() -> pool.waiting() == 2);
    held.close();
    held.close();
    Connection second = waiters.get(1).get();
    assertThat(pool.waiting()).isEqualTo(1);
    second.close();
    waiters.get(2).get().close();
    assertThat(pool.inUse()).isZero();
  }

  @Test
  void nestedBorrowsThatWouldDeadlockEndAtOnceAndThenNoLongerCollide() throws Exception {
    open(2, "1min");
    var bothHoldOne = new CyclicBarrier(2);
    List<Future<Boolean>> first =
        List.of(
            elsewhere(() -> borrowTwice(bothHoldOne::await)),
            elsewhere(() -> borrowTwice(bothHoldOne::await)));
    assertThat(first).map(Future::get).containsExactlyInAnyOrder(true, false);

    List<Future<Boolean>> later =
        Stream.generate(() -> elsewhere(() -> borrowTwice(() -> null))).limit(8).toList();
    assertThat(later).map(Future::get).containsOnly(true);
    assertThat(pool.inUse()).isZero();
  }

  @Test
  void connectionClosedThroughItsStatementComesBackAndIsNoFailure() throws Exception {
    open(1, "1min");
    var borrower = TestPools.request();
    request.set(borrower);
    Connection connection = pool.getConnection();
    connection.createStatement().getConnection().close();
    assertThat(pool.inUse()).isZero();
    assertThatThrownBy(connection::createStatement).isInstanceOf(SQLException.class);
    connection.close();
    assertThat(borrower.refusal()).isNull();
  }

  @Test
  void connectionClosedThroughItsResultComesBackAndIsNoFailure() throws Exception {
    open(1, "1min");
    var borrower = TestPools.request();
    request.set(borrower);
    Connection connection = pool.getConnection();
    connection.createStatement().executeQuery("select 1").getStatement().getConnection().close();
    elsewhere(pool::getConnection).get().close();
    connection.close();
    assertThat(pool.inUse()).isZero();
    assertThat(borrower.refusal()).isNull();
  }

  /** A full disk makes SQLite roll back by itself, as this conflict does, unknown to its driver. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void transactionIsAtomicAfterOneThatSqliteEndedByItself(boolean rollsBack, @TempDir Path folder)
      throws Exception {
    url = "jdbc:sqlite:" + folder.resolve("new/notes.db");
    open(1, "1min");
    Connection first = pool.getConnection();
    Statement statement = first.createStatement();
    statement.execute("CREATE TABLE notes (id INT PRIMARY KEY)");
    first.setAutoCommit(false);
    assertThatThrownBy(() -> statement.execute("INSERT OR ROLLBACK INTO notes VALUES (1), (1)"))
        .hasMessageContaining("SQLITE_CONSTRAINT");
    assertThatThrownBy(rollsBack ? first::rollback : first::close)
        .hasMessageContaining("no transaction");
    first.close();

    try (Connection next = pool.getConnection()) {
      next.setAutoCommit(false);
      next.createStatement().execute("INSERT INTO notes VALUES (2)");
      next.rollback();
      assertThat(next.createStatement().executeQuery("SELECT id FROM notes").next()).isFalse();
    }
    pool.close();
  }

  @Test
  void migrationThatBorrowsTwoAtOnceLeavesTheWholePoolToRequests() throws Exception {
    open(2, "0");
    try (Connection lock = pool.getConnection();
        Connection work = pool.getConnection()) {
      assertThat(work).isNotSameAs(lock);
    }

    elsewhere(pool::getConnection).get();
    elsewhere(pool::getConnection).get();
    assertThat(pool.inUse()).isEqualTo(2);
  }

  @Test
  void growingServesWaitersAndShrinkingLetsHoldersFinish() throws Exception {
    open(1, "1min");
    Connection first = pool.getConnection();
    Future<Connection> waiter = queueUp(1).get(0);
    pool.configure(rule(2, "1min"));
    Connection second = waiter.get();

    pool.configure(rule(1, "1min"));
    assertThat(sessions(first)).isEqualTo(2);
    Future<Connection> third = queueUp(1).get(0);
    first.close();
    assertThat(pool.waiting()).isEqualTo(1);
    second.close();
    try (Connection last = third.get()) {
      eventually(() -> sessions(last) == 1);
    }
  }

  private boolean borrowTwice(Callable<?> between) throws Exception {
    try (Connection outer = pool.getConnection()) {
      between.call();
      try (Connection inner = pool.getConnection()) {
        return outer.isValid(1) && inner.isValid(1);
      }
    } catch (SQLTransientConnectionException refused) {
      return false;
    }
  }

  private List<Future<Connection>> queueUp(int count) {
    var waiters = new ArrayList<Future<Connection>>();
    while (waiters.size() < count) {
      waiters.add(elsewhere(pool::getConnection));
      eventually(() -> pool.waiting() == waiters.size());
    }
    return waiters;
  }

  /** On a new thread, since the pool takes a second borrow by one thread for a nested one. */
  private static <T> Future<T> elsewhere(Callable<T> work) {
    var task = new FutureTask<>(work);
    new Thread(task).start();
    return task;
  }

  private void open(int size, String timeout) {
    DatabaseRule rule = rule(size, timeout);
    pool = TestPools.open(rule, HikariSource.open(rule), request::get);
  }

  private DatabaseRule rule(int size, String timeout) {
    String conf = "databases.main { url = \"%s\", pool = %d, borrow-timeout = %s }";
    return Policies.of(conf.formatted(url, size, timeout)).databases().get("main");
  }

  private static int sessions(Connection connection) throws SQLException {
    try (ResultSet count =
        connection
            .createStatement()
            .executeQuery("select count(*) from information_schema.sessions")) {
      count.next();
      return count.getInt(1);
    }
  }

  private static void eventually(Callable<Boolean> condition) {
    await().pollInterval(Duration.ofMillis(5)).atMost(20, SECONDS).until(condition);
  }
}
