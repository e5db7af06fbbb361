package io.governor.queue.table;

import io.governor.queue.DurableQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;

/** A process that puts items while its handler holds the first of them, and waits to be killed. */
final class DoomedNode {
  static final int ITEMS = 30;

  private DoomedNode() {}

  public static void main(String[] args) throws Exception {
    DurableQueue queue = new Node(args[0]).queue(args[1], "");
    var never = new Semaphore(0);
    var handling = new CompletableFuture<String>();
    queue.put("0");
    queue.consume(
        batch -> {
          handling.complete(batch.get(0).id());
          never.acquire();
        });
    String first = handling.get();
    for (int item = 1; item < ITEMS; item++) {
      queue.put(String.valueOf(item));
    }
    System.out.println("all accepted; handling " + first);
    never.acquire();
  }
}
