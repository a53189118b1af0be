package io.shardwatch.app.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;

/** Debian's Chromium, without a window. */
public final class Browser implements AutoCloseable {

  public static final int DESKTOP = 1360;
  public static final int PHONE = 390;

  private static final int MAX_TABS = 200;

  private final ChromeDriver driver;
  private final Path downloads;

  public Browser(Path directory) throws IOException {
    Path profile = Files.createTempDirectory(directory, "browser");
    downloads = Files.createDirectory(profile.resolve("downloads"));
    var options =
        new ChromeOptions()
            .setBinary(Tools.fromDebian("chromium", "chromium"))
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--hide-scrollbars",
                "--user-data-dir=" + profile);
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    options.setCapability("goog:loggingPrefs", Map.of("browser", "ALL"));
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(
                    new File(Tools.fromDebian("chromedriver", "chromium-driver")))
                .build(),
            options);
    driver.executeCdpCommand(
        "Browser.grantPermissions",
        Map.of("permissions", List.of("clipboardReadWrite", "clipboardSanitizedWrite")));
    driver.executeCdpCommand(
        "Browser.setDownloadBehavior",
        Map.of("behavior", "allow", "downloadPath", downloads.toString()));
    // Tabbing past the last link would otherwise take the clipboard away with the focus.
    driver.executeCdpCommand("Emulation.setFocusEmulationEnabled", Map.of("enabled", true));
    screen(DESKTOP, "light");
  }

  /**
   * @param theme {@code light} or {@code dark}
   */
  public Browser screen(int width, String theme) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of(
            "width",
            width,
            "height",
            850,
            "deviceScaleFactor",
            width == PHONE ? 2 : 1,
            "mobile",
            false));
    driver.executeCdpCommand(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", theme))));
    return this;
  }

  /** Returns once its charts are drawn. */
  public Browser open(String url) {
    driver.get(url);
    return drawn();
  }

  public Browser drawn() {
    eventually(
        () ->
            assertThat(run("return document.querySelectorAll('.plot:not(:has(canvas))').length"))
                .isEqualTo(0L));
    return this;
  }

  public String url() {
    return driver.getCurrentUrl();
  }

  public String title() {
    return driver.getTitle();
  }

  public WebElement find(String selector) {
    return driver.findElement(By.cssSelector(selector));
  }

  /** As a reader sees it, with each run of white space as one space. */
  public String text(String selector) {
    return String.join(" ", texts(selector));
  }

  public List<String> texts(String selector) {
    var texts =
        (List<?>)
            run(
                "return [...document.querySelectorAll(arguments[0])].filter(one =>"
                    + " one.checkVisibility()).map(one => one.innerText)",
                selector);
    return texts.stream()
        .map(text -> String.valueOf(text).replaceAll("\\s+", " ").strip())
        .toList();
  }

  public Object run(String script, Object... arguments) {
    return driver.executeScript(script, arguments);
  }

  /** To whatever has the focus. */
  public Browser type(CharSequence... keys) {
    new Actions(driver).sendKeys(keys).perform();
    return this;
  }

  /** Presses Tab until the focus is on an element that matches, and has the text. */
  public Browser tabTo(String selector, String text) {
    for (int tabs = 0; tabs < MAX_TABS; tabs++) {
      if (run(
              "const one = document.activeElement; return one.matches(arguments[0]) &&"
                  + " one.textContent.includes(arguments[1])",
              selector,
              text)
          .equals(true)) {
        return this;
      }
      type(Keys.TAB);
    }
    throw new AssertionError("the keyboard does not reach " + selector + " with '" + text + "'");
  }

  /** By keyboard. Returns once the address has changed. */
  public Browser follow(String selector, String text) {
    String before = url();
    tabTo(selector, text).type(Keys.ENTER);
    eventually(() -> assertThat(url()).isNotEqualTo(before));
    eventually(() -> assertThat(run("return document.readyState")).isEqualTo("complete"));
    return drawn();
  }

  /** Presses the copy button within an element, and returns what is then on the clipboard. */
  public String copy(String within) {
    run("return navigator.clipboard.writeText('')");
    tabTo(within + " .copy", "Copy").type(Keys.ENTER);
    eventually(() -> assertThat(text(within + " .copied")).isEqualTo("Copied"));
    return (String) run("return navigator.clipboard.readText()");
  }

  /** Follows a link to a file, and returns that. */
  public Path download(String text, String name) {
    tabTo("a", text).type(Keys.ENTER);
    eventually(() -> assertThat(downloads.resolve(name)).isNotEmptyFile());
    return downloads.resolve(name);
  }

  /** What the page does every few seconds, without the wait. */
  public Browser refresh() {
    run("document.dispatchEvent(new Event('visibilitychange'))");
    return this;
  }

  public void eventually(ThrowingRunnable assertion) {
    await()
        .atMost(Duration.ofSeconds(60))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(100))
        .ignoreException(StaleElementReferenceException.class)
        .untilAsserted(assertion);
  }

  /** Those since the last call. They include whatever the content security policy has blocked. */
  public List<String> errors() {
    return driver.manage().logs().get("browser").getAll().stream()
        .filter(entry -> entry.getLevel().equals(Level.SEVERE))
        .map(LogEntry::getMessage)
        .toList();
  }

  /** What axe finds against the rules of WCAG 2.1 AA, which include contrast and names. */
  public List<?> barriers() throws IOException {
    return (List<?>)
        run(
            Files.readString(Tools.fromNpm("axe-core@4.10.3").resolve("axe-core/axe.min.js"))
                + """
                ;return axe.run({preload: false, resultTypes: ['violations'], runOnly: ['wcag2a', 'wcag2aa', 'wcag21aa']})
                  .then(found => found.violations.map(one => `${one.id}: ${one.nodes[0].html} ${one.nodes[0].failureSummary}`))
                """);
  }

  /** Of the whole page, into {@code app/target/screenshots}. */
  public void screenshot(String name) throws IOException {
    Map<String, Object> clip =
        Map.of(
            "x",
            0,
            "y",
            0,
            "scale",
            1,
            "width",
            run("return innerWidth"),
            "height",
            run("return document.documentElement.scrollHeight"));
    Object png =
        driver
            .executeCdpCommand(
                "Page.captureScreenshot", Map.of("captureBeyondViewport", true, "clip", clip))
            .get("data");
    Files.write(
        Files.createDirectories(Cli.ROOT.resolve("app/target/screenshots")).resolve(name + ".png"),
        Base64.getDecoder().decode((String) png));
  }

  @Override
  public void close() {
    driver.quit();
  }
}
