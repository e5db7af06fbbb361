package io.governor.shop;

import io.governor.queue.Item;
import jakarta.servlet.http.HttpServletRequest;
import java.util.UUID;

/** A customer's wish for one piece of an item. */
record Order(String id, int customer, int item) {
  static Order from(HttpServletRequest form) throws Rejection {
    return new Order(UUID.randomUUID().toString(), field(form, "customer"), field(form, "item"));
  }

  static Order from(Item queued) {
    String[] parts = queued.payload().split(" ", 3);
    return new Order(parts[0], Integer.parseInt(parts[1]), Integer.parseInt(parts[2]));
  }

  String payload() {
    return id + " " + customer + " " + item;
  }

  private static int field(HttpServletRequest form, String name) throws Rejection {
    return Numbers.positive(form.getParameter(name))
        .orElseThrow(() -> new Rejection(400, "The " + name + " must be a positive number."));
  }
}
