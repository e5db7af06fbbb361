package io.governor.shop;

import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;

/** Makes the tables and fills them, in SQL that SQLite, H2, PostgreSQL and MySQL accept. */
final class Schema {
  static final long BALANCE_CENTS = 1_000_00;

  private static final List<String> TABLES =
      List.of(
          """
          shop_items (id INT PRIMARY KEY, name VARCHAR(80) NOT NULL, blurb VARCHAR(200) NOT NULL,
            price BIGINT NOT NULL, list_price BIGINT NOT NULL,
            stock INT NOT NULL, opening_stock INT NOT NULL)""",
          """
          shop_accounts (id INT PRIMARY KEY, balance BIGINT NOT NULL,
            opening_balance BIGINT NOT NULL)""",
          """
          shop_orders (id VARCHAR(36) PRIMARY KEY, customer INT NOT NULL, item INT NOT NULL,
            price BIGINT NOT NULL, status VARCHAR(16) NOT NULL)""",
          """
          shop_ledger (order_id VARCHAR(36) PRIMARY KEY, customer INT NOT NULL,
            amount BIGINT NOT NULL)""",
          """
          shop_owed (order_id VARCHAR(36) PRIMARY KEY, message VARCHAR(200) NOT NULL,
            claimed_until BIGINT NOT NULL)""",
          "shop_reviews (item INT NOT NULL, stars INT NOT NULL, remark VARCHAR(200) NOT NULL)");

  private static final String ITEMS =
      """
      INSERT INTO shop_items VALUES
        (1, 'Studio headphones', 'Closed backs, soft pads and forty hours on a charge.', 4900, 14900, %1$s, %1$s),
        (2, 'Pour-over kettle', 'A slow, even stream from a brushed steel spout.', 2400, 6900, %1$s, %1$s),
        (3, 'Reading lamp', 'Warm light that bends to wherever the page is.', 1900, 5500, %1$s, %1$s),
        (4, 'Day pack', 'Eighteen litres of waxed canvas, with a laptop sleeve.', 3500, 8900, %1$s, %1$s)""";

  private static final String REVIEWS =
      """
      INSERT INTO shop_reviews VALUES
        (1, 5, 'I no longer hear the office.'), (1, 4, 'A little warm in summer, but what a sound.'),
        (2, 5, 'My coffee has run out of excuses.'), (2, 4, 'Pours well. Wish it held more.'),
        (3, 5, 'Lights the book and lets the room sleep.'), (3, 3, 'The cord could be longer.'),
        (4, 5, 'Two years of rain, and still dry inside.'), (4, 4, 'Fits under every seat.')""";

  private final Settings settings;
  private volatile boolean done;

  Schema(Settings settings) {
    this.settings = settings;
  }

  void ensure(Session session) throws SQLException {
    if (!done) {
      open(session);
    }
  }

  /** Nodes that start together race here. Whoever loses a step finds it done on a second try. */
  private synchronized void open(Session session) throws SQLException {
    for (int failures = 0; !done; failures++) {
      try {
        for (String table : TABLES) {
          session.execute("CREATE TABLE IF NOT EXISTS " + table);
        }
        done =
            !session.query("SELECT id FROM shop_items", List.of(), row -> true).isEmpty()
                || session.transaction(this::fill);
      } catch (SQLException e) {
        if (failures > TABLES.size()) {
          throw e;
        }
      }
    }
  }

  private boolean fill(Session session) throws SQLException {
    session.execute(ITEMS.formatted(settings.stock()));
    session.execute(REVIEWS);
    session.updateEach(
        "INSERT INTO shop_accounts VALUES (?, ?, ?)",
        IntStream.rangeClosed(1, settings.customers()).boxed().toList(),
        id -> List.of(id, BALANCE_CENTS, BALANCE_CENTS));
    return true;
  }
}
