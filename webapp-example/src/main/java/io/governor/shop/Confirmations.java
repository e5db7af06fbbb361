package io.governor.shop;

import io.governor.queue.DurableQueue;
import io.governor.queue.QueueException;
import io.governor.shop.Till.Sale;
import java.lang.System.Logger.Level;
import java.util.List;

/** Queues a text message for each paid order. The conf paces that queue to suit the vendor. */
record Confirmations(DurableQueue texts, boolean wanted) {
  /** Waits while the queue is full, which holds the back office to the vendor's pace. */
  void send(List<Sale> sales) throws InterruptedException {
    texts.putAll(sales.stream().filter(this::isOwed).map(Confirmations::text).toList());
  }

  /** For a customer who is waiting: the order stands, whatever becomes of its message. */
  void trySend(Sale sale) {
    try {
      if (isOwed(sale) && !texts.offer(text(sale))) {
        report(sale, "the queue is full");
      }
    } catch (QueueException e) {
      report(sale, e.toString());
    }
  }

  private boolean isOwed(Sale sale) {
    return wanted && sale.paid();
  }

  private static String text(Sale sale) {
    return "Order %s is paid: %s".formatted(sale.order().id(), Numbers.money(sale.price()));
  }

  private static void report(Sale sale, String reason) {
    System.getLogger(Confirmations.class.getName())
        .log(Level.WARNING, "order {0} gets no confirmation: {1}", sale.order().id(), reason);
  }
}
