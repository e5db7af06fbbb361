package io.governor.acceptance.shop;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.acceptance.Browser;
import java.util.Map;
import org.junit.jupiter.api.Test;

final class ShopInBrowserTest {
  @Test
  void visitorBuysThroughTheGateAtOnceAndByTheQueue() throws Exception {
    try (var shop = new Sample("governor.conf", Map.of());
        var browser = new Browser()) {
      shop.save("gates.sale.captcha = image");
      shop.start();
      browser.resize(390, 1100);
      browser.open(shop.http.uri("/"));
      browser.screenshot("shop-catalogue");
      browser.find(".card").click();
      browser.awaitText("I no longer hear the office.");

      askToBuy(browser, "#buy");
      browser.screenshot("shop-captcha");
      browser.find(".governor-no-picture").click();
      browser.awaitText("It's yours");
      browser.screenshot("shop-paid");

      browser.open(shop.http.uri("/items/2"));
      askToBuy(browser, "#queue");
      browser.find(".governor-no-picture").click();
      browser.awaitText("It's yours");

      assertThat(browser.driver().getCurrentUrl()).contains("/orders/");
      browser.resize(1200, 700);
      browser.open(shop.http.uri("/report"));
      browser.screenshot("shop-report");
      assertThat(browser.text()).contains("The books balance.", "$73.00");
      assertThat(browser.errors()).isEmpty();
    }
  }

  private static void askToBuy(Browser browser, String button) {
    browser.find("form[data-governor-state=open] " + button).click();
    browser.find(".governor-picture");
  }
}
