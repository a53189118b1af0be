package io.shardwatch.app.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;

/** What every page must pass. It leaves a screenshot of each look. */
public final class PageCheck {
  private PageCheck() {}

  /** In both themes, and on a phone. */
  public static void lookAt(Browser browser, String name) throws IOException {
    for (String theme : List.of("dark", "light")) {
      browser.screen(Browser.PHONE, theme);
      browser.eventually(
          () ->
              assertThat(browser.run("return document.documentElement.scrollWidth"))
                  .isEqualTo((long) Browser.PHONE));
      assertThat(
              (List<?>)
                  browser.run(
                      """
                      return [...document.querySelectorAll('main *')]
                        .filter(one => one.checkVisibility() && one.innerText && !one.closest('.scrolls, .unseen'))
                        .filter(one => parseFloat(getComputedStyle(one).fontSize) < 11 || (one.matches('p, pre') && one.scrollWidth > one.clientWidth))
                        .map(one => one.outerHTML)
                      """))
          .as("too small or cut off")
          .isEmpty();
      browser.screenshot(name + "-phone-" + theme);
      browser.screen(Browser.DESKTOP, theme);
      assertThat(browser.barriers()).isEmpty();
      browser.screenshot(name + '-' + theme);
    }
  }
}
