package io.shardwatch.app.console;

import io.shardwatch.app.query.CapacityDesk;
import io.shardwatch.app.query.Health;
import io.shardwatch.app.query.Lookup;
import io.shardwatch.app.query.View;
import io.shardwatch.app.query.WhatIfQuery;
import io.shardwatch.app.report.CapacityText;
import io.shardwatch.explain.KeyValues;
import io.shardwatch.model.BadInputException;
import java.util.List;
import java.util.Map;

/**
 * The outlook, and the answer to a what-if.
 *
 * @param error why the what-if has no answer; empty if it has one, or none was asked
 * @param tenants the busiest, to choose from
 */
public record CapacityPage(
    Frame frame, Address page, CapacityText text, String error, List<String> tenants) {
  private static final int TENANTS_OFFERED = 20;

  static CapacityPage of(View view, CapacityDesk desk, Address page) {
    Health health = view.verdicts();
    Frame frame = Frame.live(view, health, "Capacity", Frame.Section.CAPACITY);
    List<String> tenants =
        Lookup.statusIn(health).tenants().listed().stream()
            .limit(TENANTS_OFFERED)
            .map(tenant -> KeyValues.shown().text(tenant.source()))
            .toList();
    try {
      return new CapacityPage(
          frame,
          page,
          new CapacityText(desk.outlook(new WhatIfQuery(page.parameters()))),
          "",
          tenants);
    } catch (BadInputException e) {
      return new CapacityPage(
          frame,
          page,
          new CapacityText(desk.outlook(new WhatIfQuery(Map.of()))),
          Words.capitalised(e.getMessage() + '.'),
          tenants);
    }
  }

  /** What was typed into a field of the form that has that other field. */
  public String typed(String field, String form) {
    return page.get(form).isEmpty() ? "" : page.get(field);
  }

  public String json() {
    return new Address(
            "api/capacity",
            error.isEmpty() ? new WhatIfQuery(page.parameters()).parameters() : Map.of())
        .href();
  }
}
