package io.governor.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.governor.shop.OrderProcessor.Sale;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sqlite.SQLiteDataSource;

final class OrderProcessorTest {
  private static final OrderProcessor.AfterSale NOTHING = (session, sale) -> {};

  private Database database = newDatabase();
  private OrderProcessor processor = new OrderProcessor(database);

  /**
   * A pool keeps a connection open, too. Without one, connections race to turn SQLite's log on, and
   * SQLite fails the losers at once, whatever their busy timeout.
   */
  private Connection kept;

  @AfterEach
  void close() throws SQLException {
    if (kept != null) {
      kept.close();
    }
  }

  @Test
  void batchSellsTheStockToTheFirstComers() throws Exception {
    List<Sale> sales =
        processor.process(
            List.of(new Order("a", 1, 1), new Order("b", 1, 1), new Order("c", 2, 1)), NOTHING);

    assertThat(sales)
        .extracting(Sale::status)
        .containsExactly(Status.PAID, Status.PAID, Status.SOLD_OUT);
    assertThat(number("SELECT stock FROM shop_items WHERE id = 1")).isZero();
    assertThat(number("SELECT SUM(opening_balance - balance) FROM shop_accounts")).isEqualTo(9_800);
    assertThat(number("SELECT SUM(amount) FROM shop_ledger")).isEqualTo(9_800);
  }

  @Test
  void balanceIsSpentOnlyOnceWithinBatch() throws Exception {
    execute("UPDATE shop_accounts SET balance = 4900");

    assertThat(processor.process(List.of(new Order("a", 1, 1), new Order("b", 1, 3)), NOTHING))
        .extracting(Sale::status)
        .containsExactly(Status.PAID, Status.NO_FUNDS);
  }

  @Test
  void orderThatIsDeliveredAgainIsChargedOnce() throws Exception {
    var order = new Order("a", 1, 1);
    List<Sale> first = processor.process(List.of(order), NOTHING);

    assertThat(processor.process(List.of(order), NOTHING)).isEqualTo(first);
    assertThat(number("SELECT stock FROM shop_items WHERE id = 1")).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void orderThatIsSentEightTimesAtOnceIsChargedOnceAndHasOneSequel(
      boolean onSqlite, @TempDir Path folder) throws Exception {
    if (onSqlite) {
      var file = new SQLiteDataSource();
      file.setUrl(
          "jdbc:sqlite:" + folder.resolve("shop.db") + "?journal_mode=WAL&busy_timeout=30000");
      database = new Database(file, new Schema(new Settings(2, 2, false, null)));
      kept = file.getConnection();
      new Session(kept).execute("CREATE TABLE opened (id INT)");
      processor = new OrderProcessor(database);
    }
    var sequels = new AtomicInteger();
    Callable<Sale> send =
        () -> processor.process(new Order("a", 1, 1), (session, sale) -> sequels.incrementAndGet());
    ExecutorService senders = Executors.newCachedThreadPool();
    try {
      for (Future<Sale> sale : senders.invokeAll(Collections.nCopies(8, send))) {
        assertThat(sale.get().status()).isEqualTo(Status.PAID);
      }
    } finally {
      senders.shutdown();
    }

    assertThat(sequels).hasValue(1);
    assertThat(number("SELECT stock FROM shop_items WHERE id = 1")).isEqualTo(1);
  }

  @Test
  void unknownItemOrCustomerCostsNothing() throws Exception {
    assertThat(processor.process(new Order("a", 99, 1), NOTHING).status())
        .isEqualTo(Status.UNKNOWN);
    assertThat(processor.process(new Order("b", 1, 99), NOTHING).status())
        .isEqualTo(Status.UNKNOWN);
    assertThat(number("SELECT COUNT(*) FROM shop_ledger")).isZero();
  }

  @Test
  void failureOfTheLastWriteUndoesTheOthers() throws Exception {
    execute("ALTER TABLE shop_items ADD CHECK (stock = opening_stock)");

    assertThatThrownBy(() -> processor.process(new Order("a", 1, 1), NOTHING))
        .isInstanceOf(SQLException.class);

    assertThat(processor.find("a")).isEmpty();
    assertThat(number("SELECT SUM(opening_balance - balance) FROM shop_accounts")).isZero();
  }

  @Test
  void failureOfTheSequelUndoesTheSale() throws Exception {
    OrderProcessor.AfterSale failing = (session, sale) -> session.execute("DELETE FROM nowhere");

    assertThatThrownBy(() -> processor.process(new Order("a", 1, 1), failing))
        .isInstanceOf(SQLException.class);

    assertThat(processor.find("a")).isEmpty();
  }

  private long number(String query) throws SQLException {
    return database.read(session -> session.query(query, List.of(), row -> row.getLong(1))).get(0);
  }

  private void execute(String sql) throws SQLException {
    database.read(
        session -> {
          session.execute(sql);
          return sql;
        });
  }

  private static Database newDatabase() {
    var source = new JdbcDataSource();
    source.setURL("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1;LOCK_TIMEOUT=30000");
    return new Database(source, new Schema(new Settings(2, 2, false, null)));
  }
}
