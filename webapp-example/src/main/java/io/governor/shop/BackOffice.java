package io.governor.shop;

import io.governor.queue.BatchHandler;
import io.governor.queue.Item;
import java.sql.SQLException;
import java.util.List;

/** Rings up queued orders, a whole batch in one transaction. */
record BackOffice(Till till, Confirmations confirmations) implements BatchHandler<Item> {
  /** A crash between the two steps brings the batch back, so no confirmation is lost. */
  @Override
  public void handle(List<Item> batch) throws SQLException, InterruptedException {
    confirmations.send(till.ringOnce(batch.stream().map(Order::from).toList()));
  }
}
