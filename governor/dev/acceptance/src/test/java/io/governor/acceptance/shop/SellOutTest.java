package io.governor.acceptance.shop;

import static io.governor.acceptance.Http.eventually;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.acceptance.Http;
import io.governor.testing.JavaProcess;
import io.governor.testing.Postgres;
import io.governor.testing.shop.Books;
import io.governor.testing.shop.ShopNode;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

final class SellOutTest {
  private static final int STOCK = 25;
  private static final int SALE_MILLIS = 50;

  /** A sale holds its item's row, so each item sells one at a time. */
  private static final int CAPACITY_PER_SECOND = ShopNode.ITEMS * 1_000 / SALE_MILLIS;

  @Test
  void shopOfferedFiveTimesItsCapacitySellsExactlyItsStockAndItsLedgerBalances() throws Exception {
    try (Postgres postgres = Postgres.create();
        var shop = new ShopNode(postgres, STOCK, "stand-in", "", JavaProcess.QUICK_START)) {
      var http = new Http(shop.awaitOpen().port());
      slowEverySale(postgres);

      Map<Integer, Long> statuses = surgeUntilSoldOut(http);

      eventually(() -> Books.of(postgres).queued() == 0);
      Books books = Books.of(postgres);
      assertThat(statuses).containsOnlyKeys(201, 409, 503);
      assertThat(statuses.get(201)).isEqualTo(ShopNode.ITEMS * STOCK);
      assertThat(books.stock()).isZero();
      assertThat(books.paidOrders()).isEqualTo(ShopNode.ITEMS * STOCK);
      assertThat(books).matches(Books::balance);
    }
  }

  /** Goes on until two seconds' worth of buyers have been told that they came too late. */
  private static Map<Integer, Long> surgeUntilSoldOut(Http http) throws InterruptedException {
    int perSecond = 5 * CAPACITY_PER_SECOND;
    var tooLate = new AtomicInteger();
    List<CompletableFuture<Integer>> answers = new ArrayList<>();
    long start = System.nanoTime();
    for (int n = 0; n < 30 * perSecond && tooLate.get() < 2 * CAPACITY_PER_SECOND; n++) {
      TimeUnit.NANOSECONDS.sleep(start + n * 1_000_000_000L / perSecond - System.nanoTime());
      // Scrambled, so that no item's orders fall into step with the refusals.
      int order = Math.floorMod((n * 0x9E3779B9) >> 16, ShopNode.CUSTOMERS);
      answers.add(
          http.begin("POST", "/checkout" + ShopNode.order(order, ShopNode.ITEMS), "")
              .thenApply(HttpResponse::statusCode)
              .whenComplete((status, e) -> tooLate.addAndGet(e == null && status == 409 ? 1 : 0)));
    }
    return answers.stream().collect(groupingBy(CompletableFuture::join, counting()));
  }

  /** Makes the capacity small and known, on any machine. */
  private static void slowEverySale(Postgres postgres) throws SQLException {
    try (Connection connection = Books.connect(postgres);
        Statement statement = connection.createStatement()) {
      statement.execute(
          """
          CREATE FUNCTION linger() RETURNS TRIGGER LANGUAGE plpgsql
            AS $$ BEGIN PERFORM pg_sleep(%s / 1000.0); RETURN NEW; END $$;
          CREATE TRIGGER linger BEFORE INSERT ON shop_orders FOR EACH ROW EXECUTE FUNCTION linger()"""
              .formatted(SALE_MILLIS));
    }
  }
}
