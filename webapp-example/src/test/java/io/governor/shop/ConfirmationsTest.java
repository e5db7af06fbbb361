package io.governor.shop;

import static io.governor.shop.Confirmations.CLAIM_MILLIS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import io.governor.queue.DurableQueue;
import io.governor.queue.Item;
import io.governor.queue.QueueException;
import io.governor.queue.Subscription;
import io.governor.queue.table.QueueRule;
import io.governor.queue.table.Queues;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

final class ConfirmationsTest {
  private static final QueueRule TEXTS =
      new QueueRule(
          "texts", "main", 100_000, 20, null, 10, Duration.ofMillis(1), Duration.ofSeconds(30));

  private final JdbcDataSource source = new JdbcDataSource();
  private final Database database =
      new Database(source, new Schema(new Settings(1, 1, true, null)));
  private final OrderProcessor processor = new OrderProcessor(database);
  private final Queues queues = new Queues(System::nanoTime);
  private DurableQueue texts;

  @BeforeEach
  void start() {
    source.setURL("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");
    adopt(TEXTS);
    texts = queues.get("texts");
  }

  @AfterEach
  void stop() {
    queues.close();
  }

  @Test
  void paidOrderIsConfirmedOnceThoughTheFirstSweepFails() throws Exception {
    var confirmations = new Confirmations(database, texts, true);
    processor.process(new Order("paid", 1, 1), confirmations::owe);
    processor.process(new Order("sold out", 1, 1), confirmations::owe);
    adopt();
    assertThatThrownBy(() -> confirmations.sweep(0)).isInstanceOf(QueueException.class);
    adopt(TEXTS);

    confirmations.sweep(CLAIM_MILLIS - 1);
    assertThat(texts.statistics().depth()).as("while the claim lasts").isZero();
    confirmations.sweep(CLAIM_MILLIS);
    confirmations.sweep(3 * CLAIM_MILLIS);
    assertThat(texts.statistics().depth()).isEqualTo(1);
  }

  @Test
  void nothingIsOwedWithoutVendor() throws Exception {
    var confirmations = new Confirmations(database, texts, false);
    processor.process(new Order("paid", 1, 1), confirmations::owe);

    confirmations.sweep(0);

    assertThat(texts.statistics().depth()).isZero();
  }

  @Test
  void queuedOrderIsConfirmedAgainAfterACrashButNotForBeingSentTwice() throws Exception {
    var office = new QueuedOrderHandler(processor, new Confirmations(database, texts, true));

    office.handle(List.of(new Item("first", "paid 1 1", 1), new Item("second", "paid 1 1", 1)));
    office.handle(List.of(new Item("third", "paid 1 1", 1)));
    assertThat(texts.statistics().depth()).isEqualTo(1);
    office.handle(List.of(new Item("first", "paid 1 1", 2)));
    assertThat(texts.statistics().depth()).isEqualTo(2);
  }

  @Test
  void confirmationOutlastsAVendorThatFailsAndHangsAndKeepsItsKey() throws Exception {
    var keys = new CopyOnWriteArrayList<String>();
    HttpServer vendor =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    vendor.createContext(
        "/",
        call -> {
          call.getRequestBody().readAllBytes();
          keys.add(call.getRequestHeaders().getFirst("Idempotency-Key"));
          switch (keys.size()) {
            case 1 -> call.sendResponseHeaders(503, -1);
            case 2 -> throw new IOException("the connection is dropped");
            case 3 -> {} // No answer ever comes.
            default -> {
              call.sendResponseHeaders(200, 0); // The text is taken, but the answer never ends.
              call.getResponseBody().flush();
            }
          }
        });
    vendor.start();
    var url = URI.create("http://127.0.0.1:" + vendor.getAddress().getPort());
    var confirmations = new Confirmations(database, texts, true);
    try (Subscription sending = texts.consume(new HttpVendor(url, 1_000))) {
      processor.process(new Order("paid", 1, 1), confirmations::owe);
      confirmations.sweep(0);

      await().atMost(Duration.ofSeconds(30)).until(() -> texts.statistics().depth() == 0);
    } finally {
      vendor.stop(0);
    }

    assertThat(keys).hasSizeGreaterThanOrEqualTo(4).containsOnly("paid");
    assertThat(texts.statistics().setAside()).isZero();
  }

  private void adopt(QueueRule... rules) {
    queues.adopt(List.of(rules), name -> source, pace -> null);
  }
}
