package io.governor.shop;

import java.util.Locale;

/**
 * Where an order stands. The database stores those from {@code PAID} to {@code UNKNOWN}, by name.
 */
enum Status {
  QUEUED(202, "In the queue", "Your order will be processed in a moment. This page follows it."),
  PAID(201, "It's yours", "The order is paid."),
  SOLD_OUT(409, "Sold out", "The last one has gone. You have not been charged."),
  NO_FUNDS(402, "Balance too low", "Your account cannot cover this. You have not been charged."),
  UNKNOWN(422, "No such item or customer", "Nobody has been charged."),
  NOT_YET(
      202,
      "No such order yet",
      "If it was sent to the queue, it is still waiting. This page keeps looking."),
  NO_SUCH_ORDER(
      404,
      "No such order",
      "Nobody has been charged for it. If you sent it, please go back and send it again."),
  UNSURE(
      503,
      "Looking for your order",
      "We cannot reach our database just now. This page keeps trying.");

  /** The answer to a checkout that ends so. */
  final int httpStatus;

  final String title;
  final String detail;

  Status(int httpStatus, String title, String detail) {
    this.httpStatus = httpStatus;
    this.title = title;
    this.detail = detail;
  }

  /** The answer to a question about the order. */
  int pageStatus() {
    return this == NO_SUCH_ORDER || this == UNSURE ? httpStatus : 200;
  }

  boolean isPlaced() {
    return this != NOT_YET && this != NO_SUCH_ORDER && this != UNSURE;
  }

  boolean mayChange() {
    return this == QUEUED || this == NOT_YET || this == UNSURE;
  }

  String word() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
