package io.governor.shop;

import io.governor.queue.BatchHandler;
import io.governor.queue.Item;
import io.governor.shop.OrderProcessor.Sale;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;

/** Processes queued orders, a whole batch in one transaction. */
record QueuedOrderHandler(OrderProcessor processor, Confirmations confirmations)
    implements BatchHandler<Item> {
  /**
   * A crash between the two steps brings the batch back, so no confirmation is lost. An order that
   * its buyer sent twice is confirmed once.
   */
  @Override
  public void handle(List<Item> batch) throws SQLException, InterruptedException {
    var unconfirmed = new HashSet<Order>();
    batch.stream().filter(item -> item.attempt() > 1).map(Order::from).forEach(unconfirmed::add);
    List<Sale> sales =
        processor.process(
            batch.stream().map(Order::from).toList(),
            (session, sale) -> unconfirmed.add(sale.order()));
    confirmations.send(sales.stream().filter(sale -> unconfirmed.contains(sale.order())).toList());
  }
}
