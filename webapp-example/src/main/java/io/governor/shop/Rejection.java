package io.governor.shop;

/** A request that the shop will not serve, with the status and the sentence that say why. */
final class Rejection extends Exception {
  private static final long serialVersionUID = 1;

  final int status;

  Rejection(int status, String reason) {
    super(reason, null, /* enableSuppression= */ false, /* writableStackTrace= */ false);
    this.status = status;
  }

  static Rejection notFound() {
    return new Rejection(404, "There is no such page in this shop.");
  }
}
