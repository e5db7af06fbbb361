package io.governor.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
final class BatcherTest {
  private final BlockingQueue<List<String>> begun = new LinkedBlockingQueue<>();
  private final Semaphore commits = new Semaphore(0);
  private final Batcher<String> batcher =
      Batcher.start(
          "visits",
          /* batch= */ 2,
          /* capacity= */ 3,
          batch -> {
            begun.add(batch);
            commits.acquire();
            if (batch.contains("bad")) {
              throw new IOException("disk full");
            }
          });

  @AfterEach
  void close() {
    commits.release(10);
    batcher.close();
  }

  @Test
  void whatArrivesDuringOneWriteSharesTheNextAndHearsOnlyAfterIt() throws Exception {
    CompletableFuture<Void> first = occupyWriter();
    List<CompletableFuture<Void>> later = submit("b", "c", "d");
    assertThat(first).isNotDone();

    commits.release();

    assertThat(begun.take()).containsExactly("b", "c");
    assertThat(first).isCompleted();
    assertThat(later).noneMatch(CompletableFuture::isDone);
  }

  @Test
  void failureReachesEveryCallerOfItsBatchAndNoOther() throws Exception {
    var unused = occupyWriter();
    List<CompletableFuture<Void>> later = submit("bad", "c", "d");

    commits.release(3);

    later.get(2).get();
    assertThatThrownBy(later.get(0)::get).hasCauseInstanceOf(IOException.class);
    assertThatThrownBy(later.get(1)::get).hasCauseInstanceOf(IOException.class);
  }

  @Test
  void fullBatcherRefusesAtOnce() throws Exception {
    var unused = occupyWriter();

    List<CompletableFuture<Void>> later = submit("b", "c", "d", "e");

    assertThat(later.get(2)).isNotDone();
    assertThatThrownBy(later.get(3)::get)
        .hasCauseInstanceOf(RejectedExecutionException.class)
        .hasMessageContaining("visits is full: 3");
  }

  @Test
  void closeWritesWhatWasTakenAndNotCancelledAndRefusesTheRest() throws Exception {
    var unused = occupyWriter();
    submit("b", "cancelled", "d").get(1).cancel(false);
    commits.release(2);

    batcher.close();

    assertThat(begun).containsExactly(List.of("b", "d"));
    assertThatThrownBy(batcher.submit("e")::get).hasMessageContaining("visits is closed");
  }

  private CompletableFuture<Void> occupyWriter() throws InterruptedException {
    CompletableFuture<Void> written = batcher.submit("a");
    assertThat(begun.take()).containsExactly("a");
    return written;
  }

  private List<CompletableFuture<Void>> submit(String... values) {
    return List.of(values).stream().map(batcher::submit).toList();
  }
}
