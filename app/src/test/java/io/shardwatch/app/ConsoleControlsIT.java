package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardwatch.app.testing.BesideTheCluster;
import io.shardwatch.app.testing.Browser;
import io.shardwatch.app.testing.Cli;
import io.shardwatch.app.testing.Http;
import io.shardwatch.app.testing.PrefixProxy;
import io.shardwatch.app.testing.StagedMonitor;
import io.shardwatch.simulation.Scenario;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** The console's controls, on a slow or busy link and on a phone. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@BesideTheCluster
class ConsoleControlsIT {
  private StagedMonitor monitor;
  private Browser browser;

  @BeforeAll
  void open(@TempDir Path directory) throws IOException {
    monitor = play(null);
    browser = new Browser(directory);
  }

  private static StagedMonitor play(String token) {
    return StagedMonitor.after(
        Scenario.parse(
            """
            shards: 3
            duration: 4m
            collections:
              - {name: shop.clicks, key: '{_id: 1}', writes: [{rate: 5}]}
              - {name: shop.%s, key: '{k: 1}', writes: [{rate: 60, fields: {k: one-of 7}}]}
            """
                .formatted("x".repeat(73))),
        token);
  }

  @AfterAll
  void close() {
    browser.close();
    monitor.close();
  }

  @Test
  void anIncidentAndASavedReviewOpenWithATokenBehindAProxysPath() throws Exception {
    try (var guarded = play("t0ken");
        var proxy = new PrefixProxy(guarded.url())) {
      browser.open(proxy.url("t0ken")).follow("#open a", "shop.clicks");
      assertThat(browser.url()).contains("/tools/monitor/incident?id=");
      assertThat(browser.run("return document.querySelectorAll('.plot canvas').length"))
          .isEqualTo(3L);

      String link = browser.follow("a", "Heatmap of").follow("#save", "").url();

      assertThat(link).contains("/tools/monitor/collection?", "saved=");
      assertThat(browser.open(link).text("h1")).isEqualTo("Review of shop.clicks");
    }
  }

  @Test
  void anAlertWithALongNameStaysOnAPhonesScreen() throws Exception {
    for (String url :
        List.of(
            monitor.url(),
            Cli.parse(Http.get(monitor.url() + "/api/alerts")).at("/0/url").asText())) {
      browser.screen(Browser.PHONE, "light").open(url);

      assertThat(browser.text("main")).contains("x".repeat(73));
      assertThat(browser.run("return document.documentElement.scrollWidth"))
          .as(url)
          .isEqualTo((long) Browser.PHONE);
    }
    browser.screen(Browser.DESKTOP, "light");
  }

  @Test
  void chartsThatCannotBeFetchedSaySo() {
    browser.open(monitor.url());
    browser.run(
        "const real = fetch; fetch = (url, options) => String(url).includes('api/series') ?"
            + " Promise.resolve(new Response('', {status: 429})) : real(url, options)");
    browser.tabTo(".choices a", "7d").type(Keys.ENTER);

    browser.eventually(
        () -> assertThat(browser.text("#no-history")).contains("the charts are missing"));
  }

  @Test
  void backRestoresTheSearchAndASecondChoiceKeepsOneThatIsOnItsWay() {
    browser.open(monitor.url()).follow("#collections th a", "").tabTo("#search", "").type("clicks");
    browser.eventually(
        () -> assertThat(browser.texts(".collections tbody th")).containsExactly("shop.clicks"));
    browser.run("history.back()");
    browser.eventually(
        () -> assertThat(browser.texts(".collections tbody th")).hasSizeGreaterThan(1));
    assertThat(browser.run("return document.getElementById('search').value")).isEqualTo("");

    browser.run(
        "for (const text of ['Reads', '6h']) [...document.querySelectorAll('.choices a')].find(one"
            + " => one.textContent.includes(text)).click()");
    assertThat(browser.url()).contains("metric=reads", "range=6h");
  }

  @Test
  void theRunbooksTablesBreakNoNameOnAPhone() throws Exception {
    browser.open(monitor.url() + "/runbook").screen(Browser.PHONE, "light");

    assertThat(
            browser.run(
                "return [...document.querySelectorAll('td code')].filter(one =>"
                    + " one.getClientRects().length > 1).length"))
        .isEqualTo(0L);
    assertThat(browser.run("return document.documentElement.scrollWidth"))
        .isEqualTo((long) Browser.PHONE);
    browser.screen(Browser.DESKTOP, "light");
  }
}
