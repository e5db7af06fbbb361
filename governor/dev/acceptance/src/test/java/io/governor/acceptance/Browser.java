package io.governor.acceptance;

import static org.awaitility.Awaitility.await;

import io.governor.testing.Programs;
import io.governor.testing.Project;
import io.governor.testing.TempFolder;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.firefox.FirefoxDriver;
import org.openqa.selenium.firefox.FirefoxOptions;
import org.openqa.selenium.firefox.GeckoDriverService;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.remote.RemoteWebDriver;

/**
 * A headless browser with a fresh profile. It takes a while to start: share one in a class.
 *
 * <p>The names {@code shop.test} and {@code pay.test} lead to loopback. A page there is not a
 * secure context, as one on localhost is.
 */
public final class Browser implements AutoCloseable {
  public enum Engine {
    CHROMIUM,
    FIREFOX
  }

  private final TempFolder folder;
  private final RemoteWebDriver driver;

  public Browser() {
    this(Engine.CHROMIUM);
  }

  /** Skips the test if the browser or its driver is not installed. */
  public Browser(Engine engine) {
    boolean chromium = engine == Engine.CHROMIUM;
    // With both programs named, Selenium does not look for or download any.
    File program = Programs.require(chromium ? "chromium" : "firefox-esr").toFile();
    File driverProgram = Programs.require(chromium ? "chromedriver" : "geckodriver").toFile();
    folder = new TempFolder("browser");
    driver = chromium ? chromium(program, driverProgram) : firefox(program, driverProgram);
  }

  /** Chromium, and in CI Firefox too, unless {@code -Dbrowsers=firefox} or the like chooses. */
  public static Stream<Engine> engines() {
    String usual = System.getenv("CI") == null ? "chromium" : "chromium,firefox";
    return Stream.of(System.getProperty("browsers", usual).split(","))
        .map(name -> Engine.valueOf(name.toUpperCase(Locale.ROOT)));
  }

  /** No other name resolves, so the browser reaches nothing beyond this machine. */
  private RemoteWebDriver chromium(File program, File driverProgram) {
    var options = new ChromeOptions().setBinary(program);
    options.addArguments(
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--user-data-dir=" + folder.path().resolve("profile"),
        "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    options.setExperimentalOption(
        "prefs", Map.of("download.default_directory", downloads().toString()));
    options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "ALL"));
    return new ChromeDriver(
        new ChromeDriverService.Builder().usingDriverExecutable(driverProgram).build(), options);
  }

  /** Here too no other name resolves. */
  private RemoteWebDriver firefox(File program, File driverProgram) {
    var options =
        new FirefoxOptions()
            .setBinary(program.toPath())
            .addArguments("-headless")
            .addPreference("network.dns.localDomains", "shop.test,pay.test")
            .addPreference("network.dns.disabled", true)
            .addPreference("network.proxy.type", 0)
            .addPreference("dom.confirm_repost.testing.always_accept", true)
            .addPreference("browser.download.folderList", 2)
            .addPreference("browser.download.dir", downloads().toString())
            .addPreference("browser.download.alwaysOpenPanel", false);
    return new FirefoxDriver(
        new GeckoDriverService.Builder().usingDriverExecutable(driverProgram).build(), options);
  }

  public RemoteWebDriver driver() {
    return driver;
  }

  /** Where downloads are saved. */
  public Path downloads() {
    return folder.path();
  }

  public void open(Object url) {
    driver.get(url.toString());
  }

  /** Sets the size of the page, in CSS pixels. Firefox sets its window's, to 500 wide or more. */
  public void resize(int width, int height) {
    if (driver instanceof ChromeDriver chromium) {
      chromium.executeCdpCommand(
          "Emulation.setDeviceMetricsOverride",
          Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", width < 600));
    } else {
      driver.manage().window().setSize(new Dimension(width, height));
    }
  }

  /** Makes Chromium prefer the {@code dark} or the {@code light} colour scheme. */
  public void prefer(String scheme) {
    var feature = Map.of("name", "prefers-color-scheme", "value", scheme);
    ((ChromeDriver) driver)
        .executeCdpCommand("Emulation.setEmulatedMedia", Map.of("features", List.of(feature)));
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
      throw new AssertionError("No \"" + text + "\" in: " + text(), e);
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

  /**
   * The errors on Chromium's console since the last call, such as those of a
   * Content-Security-Policy.
   */
  public List<String> errors() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .filter(entry -> entry.getLevel().equals(Level.SEVERE))
        .map(LogEntry::getMessage)
        .filter(message -> !message.contains("favicon.ico"))
        .toList();
  }

  /** Saves a picture of the page in this module's {@code target/screenshots}. */
  public void screenshot(String name) {
    Path folder = Project.root().resolve("governor/dev/acceptance/target/screenshots");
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
      folder.close();
    }
  }
}
