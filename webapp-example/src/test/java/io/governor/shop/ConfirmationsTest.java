package io.governor.shop;

import static io.governor.shop.Confirmations.CLAIM_MILLIS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.governor.core.conf.ConfFile;
import io.governor.queue.DurableQueue;
import io.governor.queue.QueueException;
import io.governor.queue.table.QueueRule;
import io.governor.queue.table.Queues;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

final class ConfirmationsTest {
  private static final QueueRule TEXTS =
      QueueRule.read("texts", ConfFile.parse("database = main"), Set.of("main"), Set.of());

  private final JdbcDataSource source = new JdbcDataSource();
  private final Database database =
      new Database(source, new Opening(new Settings(1, 1, true, null)));
  private final Till till = new Till(database);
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
    till.ring(new Order("paid", 1, 1), confirmations::owe);
    till.ring(new Order("sold out", 1, 1), confirmations::owe);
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
    till.ring(new Order("paid", 1, 1), confirmations::owe);

    confirmations.sweep(0);

    assertThat(texts.statistics().depth()).isZero();
  }

  private void adopt(QueueRule... rules) {
    queues.adopt(List.of(rules), name -> source, pace -> null);
  }
}
