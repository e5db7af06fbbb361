package io.governor.acceptance;

import static org.awaitility.Awaitility.await;

import io.governor.testing.Programs;
import io.governor.testing.Project;
import io.governor.testing.TempFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.logging.Level;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/**
 * A headless Chromium with a fresh profile. It takes a while to start: share one in a class.
 *
 * <p>Names that end in {@code .test} lead to loopback. A page there is not a secure context, as one
 * on localhost is. No other name resolves, so the browser reaches nothing beyond this machine.
 */
public final class Browser implements AutoCloseable {
  private final TempFolder profile;
  private final ChromeDriver driver;

  /** Skips the test if Chromium or its driver is not installed. */
  public Browser() {
    Path chromium = Programs.require("chromium");
    Path chromedriver = Programs.require("chromedriver");
    profile = new TempFolder("chromium");
    var options = new ChromeOptions().setBinary(chromium.toFile());
    options.addArguments(
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--user-data-dir=" + profile.path(),
        "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "ALL"));
    // With both programs named, Selenium does not look for or download any.
    var service =
        new ChromeDriverService.Builder().usingDriverExecutable(chromedriver.toFile()).build();
    driver = new ChromeDriver(service, options);
  }

  public ChromeDriver driver() {
    return driver;
  }

  public void open(Object url) {
    driver.get(url.toString());
  }

  /** Sets the size of the page, in CSS pixels. */
  public void resize(int width, int height) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", width < 600));
  }

  /** The element, once it is shown. */
  public WebElement find(String selector) {
    until(() -> driver.findElement(By.cssSelector(selector)).isDisplayed());
    return driver.findElement(By.cssSelector(selector));
  }

  /** Waits until the page shows the text. */
  public void awaitText(String text) {
    try {
      until(() -> text().contains(text));
    } catch (RuntimeException e) {
      throw new AssertionError("No \"" + text + "\" in: " + text() + "\n" + errors(), e);
    }
  }

  public String text() {
    return driver.findElement(By.tagName("body")).getText();
  }

  /** Types wherever the focus is. */
  public void press(CharSequence... keys) {
    new Actions(driver).sendKeys(keys).perform();
  }

  public Object run(String script, Object... arguments) {
    return driver.executeScript(script, arguments);
  }

  /** The errors on the console since the last call, such as those of a Content-Security-Policy. */
  public List<String> errors() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .filter(entry -> entry.getLevel().equals(Level.SEVERE))
        .map(LogEntry::getMessage)
        .filter(message -> !message.contains("favicon.ico"))
        .toList();
  }

  /** Saves a picture of the page in this module's {@code target/screenshots}. */
  public void screenshot(String name) {
    Path folder = Project.root().resolve("governor/acceptance/target/screenshots");
    try {
      Files.createDirectories(folder);
      Files.write(folder.resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits for a condition, which may throw while a page is being replaced. */
  public void until(Callable<Boolean> condition) {
    await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(50))
        .atMost(Duration.ofSeconds(30))
        .ignoreExceptions()
        .until(condition);
  }

  @Override
  public void close() {
    try {
      driver.quit();
    } finally {
      profile.close();
    }
  }
}
