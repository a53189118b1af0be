package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.Launched;
import io.shardwatch.app.testing.Tools;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

class DemoIT {
  @TempDir Path directory;

  @Test
  void theDemoRaisesItsAlertsAndABrowserGetsFromOneToItsReview() throws Exception {
    try (var demo = new Launched(directory, "demo", "--port=0")) {
      demo.eventually(
          240,
          () ->
              assertThat(demo.out())
                  .contains(
                      "FIRING monotonic_key shop.clicks",
                      "FIRING low_cardinality shop.parcels",
                      "FIRING hot_key shop.orders",
                      "FIRING hot_shard_forecast shard2",
                      "FIRING hot_shard shard2"));
      demo.eventually(
          120, () -> assertThat(demo.json("/health").path("state").asText()).isEqualTo("watching"));
      ChromeDriver browser = browser();
      try {
        browser.get(demo.url());
        screenshot(browser, "overview");
        browser.findElement(By.linkText("hot_shard shard2")).click();
        assertThat(browser.getCurrentUrl())
            .isEqualTo(
                demo.json("/api/alerts")
                    .valueStream()
                    .filter(alert -> alert.path("kind").asText().equals("hot_shard"))
                    .findFirst()
                    .orElseThrow()
                    .path("url")
                    .asText());
        assertThat(browser.findElements(By.cssSelector("svg .cell"))).hasSizeGreaterThan(200);
        assertThat(browser.findElement(By.tagName("main")).getText())
            .contains(
                "{merchantId: 12345}",
                "Refine the key to {merchantId: 1, _id: \"hashed\"}.",
                "{createdAt: 1} sends 100% of inserts along one moving edge");
        screenshot(browser, "collection");

        browser.findElement(By.partialLinkText("When hot_shard fired")).click();
        assertThat(browser.findElement(By.tagName("main")).getText())
            .contains("Review of shop.orders when hot_shard fired", "Refine the key to");
        screenshot(browser, "review");
      } finally {
        browser.quit();
      }
      assertThat(demo.stop().status()).isZero();
    }
  }

  private ChromeDriver browser() {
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
                "--window-size=1180,1500",
                "--user-data-dir=" + directory.resolve("browser"));
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    return new ChromeDriver(
        new ChromeDriverService.Builder()
            .usingDriverExecutable(new File(Tools.fromDebian("chromedriver", "chromium-driver")))
            .build(),
        options);
  }

  private static void screenshot(ChromeDriver browser, String name) throws IOException {
    Files.write(
        Cli.ROOT.resolve("app/target/" + name + ".png"), browser.getScreenshotAs(OutputType.BYTES));
  }
}
