package io.governor.shop;

import java.util.Locale;

/** Where an order stands. */
enum Status {
  QUEUED(202, "In the queue", "Your order will be rung up in a moment. This page follows it."),
  PAID(201, "It's yours", "The order is paid, and a confirmation is on its way."),
  SOLD_OUT(409, "Sold out", "The last one has gone. You have not been charged."),
  NO_FUNDS(402, "Balance too low", "Your account cannot cover this. You have not been charged."),
  UNKNOWN(422, "No such item or customer", "Nobody has been charged.");

  /** The answer to a checkout that ends so. */
  final int httpStatus;

  final String title;
  final String detail;

  Status(int httpStatus, String title, String detail) {
    this.httpStatus = httpStatus;
    this.title = title;
    this.detail = detail;
  }

  String word() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
