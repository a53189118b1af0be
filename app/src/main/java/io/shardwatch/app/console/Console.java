package io.shardwatch.app.console;

import io.shardwatch.app.query.CapacityDesk;
import io.shardwatch.app.query.Lookup;
import io.shardwatch.app.query.ReviewDesk;
import io.shardwatch.app.query.TenantDesk;
import io.shardwatch.app.query.View;
import io.shardwatch.app.report.Html;
import java.util.Map;

/** The pages, as HTML. */
public record Console(
    View view, ReviewDesk desk, TenantDesk tenantDesk, CapacityDesk capacityDesk) {

  public String overview(Map<String, String> parameters) {
    return Html.of("console/overview", OverviewPage.of(view, new Address("./", parameters)));
  }

  public String incidents() {
    return Html.of("console/incidents", IncidentsPage.of(view));
  }

  public String incident(Map<String, String> parameters) {
    return Html.of(
        "console/incident", IncidentPage.of(view, desk, new Address("incident", parameters)));
  }

  public String collection(Map<String, String> parameters) {
    var page = new Address("collection", parameters);
    return page.get("saved").isEmpty()
        ? Html.of("console/collection", CollectionPage.of(view, desk, page))
        : Html.of("console/review", ReviewPage.of(view, page.get("ns"), page.get("saved")));
  }

  /** Saves the review that a collection's page shows, and returns its lasting address. */
  public String saveReview(Map<String, String> form) {
    var page = new Address("collection", form);
    String namespace = new Lookup(view).collection(page.get("ns"));
    return Address.ofSavedReview(namespace, desk.save(namespace, CollectionPage.keysIn(page)))
        .href();
  }

  public String tenants() {
    return Html.of("console/tenants", TenantsPage.of(view, tenantDesk));
  }

  public String capacity(Map<String, String> parameters) {
    return Html.of(
        "console/capacity",
        CapacityPage.of(view, capacityDesk, new Address("capacity", parameters)));
  }

  public String runbook() {
    return Html.of("console/runbook", RunbookPage.of(view));
  }

  /**
   * @param passing whether the page should try again by itself
   */
  public String problem(String path, String title, Exception problem, boolean passing) {
    return Html.of("console/problem", ProblemPage.of(view, path, title, problem, passing));
  }
}
