package io.governor.shop;

import io.governor.queue.Item;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/** A customer's order for one piece of an item. */
record Order(String id, int customer, int item) {
  private static final Pattern ID = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");

  /** The sender chooses the id, so that it can send the same order again. Without one it cannot. */
  static Order from(HttpServletRequest form) throws Rejection {
    String given = form.getParameter("order");
    String id =
        given == null || given.isBlank()
            ? UUID.randomUUID().toString()
            : id(given).orElseThrow(() -> new Rejection(400, "The order's id must be a UUID."));
    return new Order(id, field(form, "customer"), field(form, "item"));
  }

  static Optional<String> id(String text) {
    return Optional.of(text.strip().toLowerCase(Locale.ROOT)).filter(ID.asMatchPredicate());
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
