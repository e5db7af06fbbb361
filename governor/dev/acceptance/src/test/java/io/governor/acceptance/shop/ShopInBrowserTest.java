package io.governor.acceptance.shop;

import static io.governor.acceptance.Http.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.acceptance.Browser;
import io.governor.testing.Postgres;
import io.governor.testing.shop.Books;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.Rectangle;

/** Chromium shops at a phone's width. Each test has its own customer. */
final class ShopInBrowserTest {
  private static final String CONF =
      """
      databases.main { pool = 8, borrow-timeout = 1s }
      queues.orders { lease = 2s, back-off = 100ms }
      limits.per-address.rate = "1000/s"
      """;

  @AutoClose private static Browser browser;
  @AutoClose private static Postgres postgres;
  @AutoClose private static DatabaseLine line;
  private static Sample shop;

  @BeforeAll
  static void start() throws Exception {
    browser = new Browser();
    postgres = Postgres.create();
    line = new DatabaseLine(postgres);
    shop = new Sample("postgresql.conf", Map.of("DB_URL", line.url(), "DB_USER", postgres.user()));
    shop.save(CONF);
    shop.start();
  }

  /** The shop goes before its database. */
  @AfterAll
  static void stop() {
    if (shop != null) {
      shop.close();
    }
  }

  @BeforeEach
  void startInGoodOrder() {
    line.mend();
    eventually(() -> shop.http.status("/customers/1") == 200);
    browser.resize(360, 740);
    browser.errors();
  }

  @Test
  void visitorBuysThroughThePictureAndSeesWhatWasBought() {
    shop.save(CONF + "gates.sale.captcha = image");
    eventually(() -> shop.http.get("/.governor/gates/sale").body().contains("image"));
    try {
      open("/");
      screenshots("shop-catalogue");
      browser.find(".card").click();
      browser.awaitText("I no longer hear the office.");
      browser.find("#buy").click();
      browser.find(".governor-picture");
      screenshots("shop-captcha");
      browser.find(".governor-no-picture").click();
      browser.awaitText("It's yours");
    } finally {
      shop.save(CONF);
      eventually(() -> shop.http.get("/.governor/gates/sale").body().contains("\"off\""));
    }

    screenshots("shop-paid");
    assertThat(browser.text())
        .contains("Studio headphones", "$49.00", "$951.00")
        .doesNotContain("confirmation");
    browser.find("[href='/customers/1']").click();
    browser.awaitText("Your balance is $951.00");
    screenshots("shop-orders");
    assertThat(browser.text()).containsOnlyOnce("Studio headphones");
    assertThat(browser.errors()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"11, #buy, 2", "12, #queue, 4"})
  void backShowsPresentStockAndSendsTheSameOrderUntilAnotherIsStarted(
      int customer, String button, int item) throws Exception {
    long paidBefore = Books.of(postgres).paidOrders();
    order(customer, item, button);
    browser.awaitText("It's yours");
    String page = browser.driver().getCurrentUrl();

    browser.driver().navigate().back();
    browser.awaitText("499 of 500 left");
    browser.awaitText("You have sent this order");
    browser.screenshot("shop-back");
    browser.find(button).click();
    browser.awaitText("It's yours");
    assertThat(browser.driver().getCurrentUrl()).isEqualTo(page);

    browser.driver().navigate().back();
    browser.find("#placed button").click();
    browser.find(button).click();
    browser.awaitText("It's yours");
    assertThat(Books.of(postgres).paidOrders()).isEqualTo(paidBefore + 2);
  }

  @ParameterizedTest
  @CsvSource({"21, false", "22, true"})
  void orderWhoseCommitIsNotAnsweredEndsOnItsPageAndIsChargedOnce(int customer, boolean staysAway) {
    line.loseAnswerToNextOrder(staysAway);
    order(customer, 3, "#buy");
    if (staysAway) {
      browser.until(() -> browser.driver().getCurrentUrl().contains("/orders/"));
      line.mend();
    }
    browser.awaitText("It's yours");
    assertThat(line.hasLostAnswer()).isTrue();

    browser.driver().navigate().back();
    browser.find("#buy").click();

    browser.awaitText("It's yours");
    assertThat(browser.text()).contains("$981.00");
  }

  @Test
  void queuedOrdersPageOutlastsAReloadAndAnOutageAndLeavesTheFocusAlone() throws Exception {
    try (Connection lock = lockAccount(31)) {
      order(31, 1, "#queue");
      browser.awaitText("In the queue");
      browser.driver().navigate().refresh();
      browser.awaitText("In the queue");
      assertThat(shop.http.get("/orders/" + UUID.randomUUID(), "Accept", "text/html").body())
          .contains("No such order yet");
      browser.run("document.querySelector('.button').focus()");

      line.cut();
      browser.awaitText("This page keeps trying");
      browser.screenshot("shop-outage");
    }
    line.mend();

    browser.awaitText("It's yours");
    assertThat(browser.text()).doesNotContain("keeps trying");
    assertThat(browser.run("return document.activeElement.textContent"))
        .isEqualTo("Back to the sale");
  }

  @Test
  void reloadOfASentFormKeepsItsCustomerAndSaysThatItWasSent() {
    order(57, 3, "#buy");
    browser.awaitText("It's yours");
    browser.driver().navigate().back();
    browser.driver().navigate().refresh();

    browser.awaitText("You have sent this order");
    assertThat(browser.run("return document.forms[0].elements.customer.value")).isEqualTo("57");
  }

  @Test
  void orderThatDoesNotExistIsSaidNotTo() {
    String address = "/orders/" + UUID.randomUUID();
    open(address);

    browser.awaitText("Nobody has been charged for it");
    assertThat(shop.http.status(address)).isEqualTo(404);
  }

  @Test
  void idBelongsToOneOrderHoweverItIsSpelled() {
    String id = UUID.randomUUID().toString();
    List<Integer> statuses =
        List.of(id + "&item=3", id.toUpperCase(Locale.ROOT) + "&item=3", id + "&item=1", "7&item=3")
            .stream()
            .map(rest -> shop.order("/checkout", "customer=41&order=" + rest).statusCode())
            .toList();

    assertThat(statuses).containsExactly(201, 201, 400, 400);
    assertThat(shop.http.get("/customers/41").body()).contains("$981.00");
  }

  @Test
  void catalogueUnderPressureSaysWhatItLeavesOut() {
    shop.save(CONF + "pressure = always");
    try {
      eventually(() -> shop.http.get("/").body().contains("left out"));
      open("/");

      browser.awaitText("the best sellers are left out for now");
    } finally {
      shop.save(CONF);
      eventually(() -> !shop.http.get("/").body().contains("left out"));
    }
  }

  @Test
  void countdownIsOnAPhonesFirstScreen() {
    shop.save(CONF + "gates.sale.opens = \"2999-01-01T00:00:00Z\"");
    try {
      eventually(() -> shop.http.status("/.governor/gates/sale") == 403);
      open("/items/1");
      Rectangle countdown = browser.find(".governor-countdown").getRect();
      browser.screenshot("shop-countdown");

      assertThat(countdown.y + countdown.height).isLessThanOrEqualTo(740);
    } finally {
      shop.save(CONF);
      eventually(() -> shop.http.status("/.governor/gates/sale") == 200);
    }
  }

  @Test
  void reportFitsAPhoneWithRoomBetweenItsHeadings() {
    open("/report");
    screenshots("shop-report");

    assertThat(browser.text()).contains("The books balance.");
    assertThat(browser.run("return document.documentElement.scrollWidth")).isEqualTo(360L);
    String leastGap =
        """
        const words = [...document.querySelectorAll('th')].map(heading => {
          const range = new Range();
          range.selectNodeContents(heading);
          return range.getBoundingClientRect();
        });
        return Math.min(...words.slice(1).map((word, i) => word.left - words[i].right));
        """;
    assertThat(((Number) browser.run(leastGap)).doubleValue()).isGreaterThan(8);
  }

  private static void open(String path) {
    browser.open(shop.http.uri(path));
  }

  private static void order(int customer, int item, String button) {
    open("/items/" + item);
    browser.find("[name=customer]").clear();
    browser.find("[name=customer]").sendKeys(Integer.toString(customer));
    browser.find(button).click();
  }

  /** Keeps the customer's orders in the queue until the connection is closed. */
  private static Connection lockAccount(int customer) throws SQLException {
    Connection connection = Books.connect(postgres);
    connection.setAutoCommit(false);
    connection
        .createStatement()
        .execute("SELECT id FROM shop_accounts WHERE id = " + customer + " FOR UPDATE");
    return connection;
  }

  private static void screenshots(String name) {
    browser.prefer("dark");
    browser.screenshot(name + "-phone-dark");
    browser.resize(1200, 740);
    browser.screenshot(name + "-dark");
    browser.prefer("light");
    browser.screenshot(name);
    browser.resize(360, 740);
    browser.screenshot(name + "-phone");
  }
}
