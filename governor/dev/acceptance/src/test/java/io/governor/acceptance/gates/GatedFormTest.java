package io.governor.acceptance.gates;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.Keys;

/** From the press of a button until the form has its pass. */
class GatedFormTest extends TeaShopVisit {
  @Test
  void buysThroughThePictureByKeyboardAloneAfterOneWrongAnswer() throws Exception {
    open("gate=picture");
    browser.press(Keys.TAB, "for Ana", Keys.ENTER);
    browser.find(".governor-picture");
    assertCleanConsole();
    browser.press("1", Keys.ENTER);
    browser.awaitText("That was wrong");
    browser.press(readPicture());
    browser.screenshot("gate-picture");
    assertThat(
            browser.run(
                "const page = document.documentElement; return page.scrollWidth - page.clientWidth"))
        .isEqualTo(0L);
    browser.press(Keys.ENTER);

    browser.awaitText("Thanks: large teapot for Ana");
    assertThat(orders()).isEqualTo(1);
  }

  @Test
  void buysThroughAProofOfWorkWhereTheBrowserOffersNoHashAndOnceForTwoClicks() {
    open("gate=work&then=page");
    assertThat(browser.run("return isSecureContext")).isEqualTo(false);
    browser.find("[name=note]").sendKeys("茶");
    browser.run("const buy = document.querySelector('[name=size]'); buy.click(); buy.click()");

    browser.awaitText("Ordered a large teapot 茶 at /shop/order/work");
    assertCleanConsole();
    assertThat(orders()).isEqualTo(1);
  }

  @Test
  void visitorWhoCannotUseThePictureGetsThroughInChinese() {
    open("gate=picture&lang=zh-CN");
    buy();
    browser.awaitText("请输入计算结果");
    browser.screenshot("gate-picture-zh");
    browser.press(Keys.TAB, Keys.TAB, Keys.TAB, Keys.ENTER);

    browser.awaitText("Thanks: large teapot");
  }

  @Test
  void visitorWhoseAddressChangesAtEveryStepGetsThrough() throws Exception {
    open("gate=picture");
    browser.driver().manage().deleteAllCookies();
    open("gate=picture");
    // The order itself then comes from loopback.
    browser.run(
        """
        const send = tap.send, addresses = {GET: '2001:db8::7', POST: '198.51.100.7'};
        tap.send = (url, {method}) => send(url, {method, headers: {'X-Forwarded-For': addresses[method]}});
        """);
    buy();
    browser.press(readPicture(), Keys.ENTER);

    browser.awaitText("Thanks: large teapot");
  }

  @Test
  void lastButtonAndPresentValuesAreSentWhenThePictureIsAnswered() throws Exception {
    open("gate=picture");
    buy();
    String answer = readPicture();
    browser.find("[value=small]").click();
    browser.find("[name=note]").sendKeys("for Bo");
    browser.find(".governor-answer").sendKeys(answer, Keys.ENTER);

    browser.awaitText("Thanks: small teapot for Bo");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "note.required = true",
        "note.form.onsubmit = () => note.value !== ''",
      })
  void fieldThatIsEmptiedMeanwhileIsValidatedAndCostsNoSecondPicture(String rule) throws Exception {
    open("gate=picture");
    browser.run("const note = document.querySelector('[name=note]');" + rule);
    browser.find("[name=note]").sendKeys("x", Keys.ENTER);
    String answer = readPicture();
    browser.find("[name=note]").sendKeys(Keys.BACK_SPACE);
    browser.find(".governor-answer").sendKeys(answer, Keys.ENTER);
    browser.until(() -> state().equals("open"));
    assertThat(orders()).isZero();

    browser.find("[name=note]").sendKeys("for Bo", Keys.ENTER);

    browser.awaitText("Thanks: large teapot for Bo");
  }

  @Test
  void visitorMayCancelThePictureByButtonOrByKey() {
    open("gate=picture");
    buy();
    browser.find(".governor-picture");
    browser.find(".governor-cancel").click();
    browser.until(() -> state().equals("open"));
    browser.press(Keys.ENTER);
    browser.find(".governor-picture");
    browser.press(Keys.ESCAPE);

    browser.until(() -> state().equals("open"));
    assertThat(orders()).isZero();
  }

  @Test
  void countdownFollowsTheServerThoughItsFirstAnswerIsLost() {
    open("gate=soon");
    browser.run("sessionStorage.failNext = true");
    browser.driver().navigate().refresh();
    hurryUntil("Opens in 3");
    browser.run("document.body.style.paddingTop = '100vh'");
    pressAtTheFootOfTheScreen();
    browser.awaitText("Not open yet");
    assertInView(".governor-countdown");
    assertInView(".governor-status");
    browser.screenshot("gate-countdown");

    moveOpening(Instant.now().plusSeconds(2 * 3600).toString());
    hurryUntil("Opens in 01:5");
    moveOpening("2020-01-01T00:00:00Z");
    hurryUntil("Open now");
    moveOpening(Instant.now().plusSeconds(3 * 3600).toString());
    buy();
    browser.awaitText("Opens in 02:5");
    moveOpening("2020-01-01T00:00:00Z");
    buy();

    browser.awaitText("Thanks: large teapot");
    assertThat(orders()).isEqualTo(1);
  }

  @Test
  void challengeThatHangsIsAskedForAgain() {
    open("gate=work");
    browser.run(
        """
        const send = tap.send;
        tap.send = (url, {signal}) => new Promise((resolve, reject) => {
          tap.send = send;
          signal.onabort = reject;
        });
        """);
    buy();

    hurryUntil("The site is not answering. Trying again");
    browser.awaitText("Thanks: large teapot");
  }

  @Test
  void wrongAnswerIsToldInViewOnASmallLaptop() {
    browser.resize(1366, 650);
    try {
      open("gate=picture");
      browser.run("document.body.style.paddingTop = '100vh'");
      pressAtTheFootOfTheScreen();
      browser.find(".governor-picture");
      browser.press("1", Keys.ENTER);

      browser.awaitText("That was wrong");
      assertInView(".governor-status");
      assertInView(".governor-answer");
    } finally {
      browser.resize(320, 560);
    }
  }

  @Test
  void closedGateSaysSoInTheSitesOwnWordsAsText() {
    open("gate=over");

    browser.awaitText("All <b>sold</b> out.");
    assertThat(state()).isEqualTo("closed");
  }

  @ParameterizedTest
  @CsvSource({
    "mistyped, order/free, there is no gate named \"mistyped\"",
    "work, order/free, the gate \"work\" does not guard its address"
  })
  void mistakeInTheFormIsNamed(String gate, String action, String words) {
    open("gate=" + gate);
    browser.run("document.forms[0].attributes.action.value = arguments[0]", action);
    buy();

    browser.awaitText(words);
  }

  @Test
  void formThatIsSentWithoutTheScriptGetsAPageThatSaysWhatToDo() {
    open("gate=free");
    browser.run("document.forms[0].submit()");

    browser.awaitText("Please go back, let the page finish loading, and try again.");
    browser.screenshot("refusal-no-pass");
    assertThat(orders()).isZero();
  }

  @Test
  void buttonThatLeadsPastTheGateNeedsNoPassEvenWhileItIsClosed() {
    open("gate=over");
    setOnButton("formaction", "echo");
    buy();

    browser.awaitText("size%3Dlarge");
  }

  private static void pressAtTheFootOfTheScreen() {
    browser.run("document.querySelector('[value=large]').scrollIntoView(false)");
    buy();
  }

  private static void assertInView(String selector) {
    String script =
        """
        const {top, bottom} = document.querySelector(arguments[0]).getBoundingClientRect();
        return top > -1 && bottom < innerHeight + 1;
        """;
    browser.until(() -> browser.run(script, selector).equals(true));
  }
}
