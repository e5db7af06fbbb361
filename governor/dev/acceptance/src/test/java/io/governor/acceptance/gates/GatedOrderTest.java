package io.governor.acceptance.gates;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.Actions;

/** From the moment that a form has its pass: the answer, refusals, reloads and Back. */
class GatedOrderTest extends TeaShopVisit {
  @Test
  void formStaysSentHoweverLongTheNextPageTakes() {
    open("gate=free&then=slow");
    // The driver takes no command while a page loads, so the page presses again by itself.
    browser.run(
        """
        const form = document.forms[0], buy = document.querySelector('[value=large]');
        const until = async condition => {
          while (!condition()) await new Promise(resolve => setTimeout(resolve, 20));
        };
        buy.click();
        (async () => {
          await until(() => form.attributes['data-governor-state'].value === 'sent');
          tap.skipWaits();
          buy.click();
          await until(() => document.body.innerText.includes('already been sent'));
          fetch('release');
        })();
        """);

    browser.awaitText("Thanks");
    assertThat(orders()).isEqualTo(1);
  }

  @Test
  void redirectToTheSamePageWithAFragmentLoadsIt() {
    open("gate=free&then=fragment");
    browser.run("document.querySelector('h1').textContent = 'The old page'");
    buy();

    browser.until(() -> browser.driver().getCurrentUrl().endsWith("#done"));
    browser.awaitText("Teapots");
  }

  @ParameterizedTest
  @CsvSource({"then=text, Noted", "then=text&kind=fetch, Sent."})
  void doubleClickOrdersOnce(String query, String answer) {
    open("gate=free&" + query);
    new Actions(browser.driver()).doubleClick(browser.find("[value=large]")).perform();

    browser.awaitText(answer);
    assertThat(orders()).isEqualTo(1);
  }

  @Test
  void downloadIsSavedAndOrderedASecondTimeOnlyOnPurpose() {
    open("gate=free&then=ticket");
    buy();
    var saved = browser.downloads().resolve("ticket.txt");
    browser.until(() -> Files.readString(saved).equals("Seat 7"));
    buy();
    browser.awaitText("This has already been sent");
    browser.screenshot("gate-sent");
    assertThat(orders()).isEqualTo(1);

    browser.find(".governor-again").click();

    browser.until(() -> orders() == 1);
  }

  @Test
  void answerIsAPageLikeAnyOtherAndAReloadOrdersNothing() {
    open("gate=free&then=legacy");
    buy();
    browser.awaitText("The script ran");
    browser.find("a").click();
    assertThat(browser.text()).contains("订单");
    assertThat(browser.driver().getCurrentUrl()).endsWith("#terms");

    open("gate=free&then=page");
    buy();
    browser.awaitText("Ordered a large teapot");
    browser.driver().navigate().refresh();

    browser.awaitText("Already sent");
    browser.screenshot("refusal-already-sent");
    assertThat(orders()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({"then=refresh, shop.test", "then=pay&kind=multipart, pay.test"})
  void answerMayLeadOnByARefreshHeaderOrToAnotherSite(String query, String host) {
    open("gate=free&" + query);
    buy();

    browser.awaitText("Thanks");
    assertThat(browser.driver().getCurrentUrl()).startsWith("http://" + host);
  }

  @ParameterizedTest
  @CsvSource({"order/gone, Sold out for today", "order/free, That note is too long"})
  void backFromAFallbackOrAnErrorFindsWhatWasTyped(String action, String answer) {
    open("gate=free&then=invalid");
    setOnButton("formaction", action);
    browser.find("[name=note]").sendKeys("for Ana", Keys.ENTER);
    browser.awaitText(answer);

    browser.driver().navigate().back();

    browser.until(() -> state().equals("open"));
    assertThat(browser.find("[name=note]").getDomProperty("value")).isEqualTo("for Ana");
  }

  @ParameterizedTest
  @ValueSource(strings = {"reload", "back"})
  void refusedOrderIsSentAgainWithNoNewPictureAndNoNewTyping(String way) throws Exception {
    open("gate=picture");
    setOnButton("formaction", "order/picture?till=one");
    browser.find("[name=note]").sendKeys("for Ana", Keys.ENTER);
    String answer = readPicture();
    whileTheTillIsTaken(
        () -> {
          browser.press(answer, Keys.ENTER);
          browser.awaitText("reload this page, or go back to the form");
        });
    assertThat(browser.driver().getPageSource()).doesNotContain("Ana");

    if (way.equals("reload")) {
      browser.driver().navigate().refresh();
    } else {
      browser.driver().navigate().back();
      buy();
    }

    browser.awaitText("Thanks: large teapot for Ana");
    assertThat(orders()).isEqualTo(1);
  }

  @Test
  void refusalPageAtAFragmentHasALinkAndTriesAgainByItself() {
    whileTheTillIsTaken(
        () -> {
          browser.open(url("/thanks?till=one#reviews"));
          browser.awaitText("This page tries again by itself in");
          browser.screenshot("refusal-busy");
          assertThat(browser.run("return document.links[0].href"))
              .isEqualTo(url("/thanks?till=one"));
        });

    browser.awaitText("Thanks");
  }

  @ParameterizedTest
  @ValueSource(strings = {"native", "fetch"})
  void buyerIsToldTheTrueReasonOfARefusal(String kind) {
    String daily = "order/daily?buyer=" + UUID.randomUUID();
    buyAt(daily, kind, kind.equals("fetch") ? "Sent." : "Noted");

    buyAt(daily, kind, "the limit");
    assertThat(browser.text()).contains("try again tomorrow");
    buyAt("order/off", kind, "switched off for now");
  }

  @Test
  void formThatFetchesTriesAgainWithItsUnspentPassAndHandlesTheAnswer() {
    openFormThatHandlesItsAnswer("then=page");
    setOnButton("formaction", "order/free?till=one");
    whileTheTillIsTaken(
        () -> {
          buy();
          browser.awaitText("We are very busy. Trying again");
        });

    hurryUntil("</h1>Ordered a large teapot");
    assertThat(state()).isEqualTo("open");
    assertThat(browser.run("return tap.calls.filter(call => /^POST .*gates/.test(call)).length"))
        .isEqualTo(1L);
    assertThat(orders()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({"order/free, The till broke, 1", "order/gone, Sold out for today, 0"})
  void formThatFetchesIsHandedTheApplicationsOwn503OrAFallback(
      String action, String answer, int orders) {
    openFormThatHandlesItsAnswer("then=fail");
    setOnButton("formaction", action);
    buy();

    browser.awaitText(answer);
    assertThat(orders()).isEqualTo(orders);
  }

  @Test
  void fetchedOrderThatTheBrowserItselfSendsAgainIsNotPlacedTwice() {
    open("gate=free&kind=fetch");
    // As when a connection that was kept alive breaks before the answer.
    browser.run(
        """
        const once = tap.send;
        tap.send = async (url, options) => {
          if (options.body) await once(url, options);
          return once(url, options);
        };
        """);
    buy();

    browser.awaitText("We cannot tell whether your request went through");
    assertThat(orders()).isEqualTo(1);
  }

  @Test
  void sendsAGetFormAsItsQuery() {
    open("gate=free&kind=get");
    browser.press(Keys.TAB, "green & black", Keys.ENTER);

    browser.awaitText("Looked up green & black");
  }

  @Test
  void fieldsAreSentInThePagesCharsetWithAButtonThatTheSiteHasDisabledSince() {
    open("gate=free&charset=GBK");
    setOnButton("formaction", "order/echo");
    browser.run(
        "document.forms[0].onsubmit = ({submitter}) => { setTimeout(() => submitter.disabled = true) }");
    browser.find("[name=note]").sendKeys("茶", Keys.ENTER);

    browser.awaitText("note%3D%25B2%25E8%26size%3Dlarge");
  }

  @Test
  void answerGoesToTheFormsTargetAfterAnotherPressIfANewWindowWouldBeBlocked() {
    open("gate=free");
    var driver = browser.driver();
    String first = driver.getWindowHandle();
    browser.run(
        """
        document.forms[0].target = 'receipt';
        Object.defineProperty(navigator, 'userActivation', {value: {isActive: false}});
        """);
    buy();
    browser.awaitText("Press the button again");
    buy();
    browser.until(() -> driver.getWindowHandles().size() == 2);

    driver.switchTo().window("receipt");
    try {
      browser.awaitText("Thanks: large teapot");
    } finally {
      driver.close();
      driver.switchTo().window(first);
    }
    assertThat(browser.find("[name=size]").getDomAttribute("formaction")).isNull();
    assertThat(orders()).isEqualTo(1);
  }

  private static void buyAt(String action, String kind, String answer) {
    open("gate=free&then=text&kind=" + kind);
    setOnButton("formaction", action);
    buy();
    browser.awaitText(answer);
  }

  private static void openFormThatHandlesItsAnswer(String query) {
    open("gate=free&kind=fetch&" + query);
    browser.run(
        """
        document.forms[0].addEventListener('governor:response', async event => {
          event.preventDefault();
          document.querySelector('h1').textContent = await event.detail.text();
        });
        """);
  }
}
