package io.governor.queue.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.queue.DurableQueue;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class H2QueueTest extends QueueContract {
  @TempDir Path folder;

  /** So long a write delay loses every commit in a kill, unless the queue has flushed it. */
  @Override
  String url() {
    return "jdbc:h2:" + folder.resolve("queues") + ";WRITE_DELAY=600000";
  }

  /** Version 0.1.0 put three items into that file, and set one of them aside. */
  @Test
  void fileThatAnEarlierVersionFilledOpensWhole() throws Exception {
    try (InputStream file = getClass().getResourceAsStream("format-1.mv.db")) {
      Files.copy(file, folder.resolve("queues.mv.db"));
    }
    DurableQueue texts = node().queue("texts", "");
    awaitCounts(texts, 2, 1);

    texts.consume(batches::add);

    assertThat(payloads(nextBatch())).containsExactly("first", "订单");
    assertThat(texts.setAside(9).get(0).item().payload()).isEqualTo("failed");
  }
}
