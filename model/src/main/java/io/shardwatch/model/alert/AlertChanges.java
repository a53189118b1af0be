package io.shardwatch.model.alert;

import io.shardwatch.model.plan.PlanSet;
import io.shardwatch.model.rules.AlertKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The alerts after a slice, and the changes to publish. */
public record AlertChanges(AlertSet alerts, List<Alert> changes) {
  /** Gives the changes their plans, and adds an update for each other alert whose plan is news. */
  public AlertChanges advised(PlanSet plans, long now) {
    Set<AlertKey> changed = changes.stream().map(Alert::key).collect(Collectors.toSet());
    List<Alert> all = new ArrayList<>(changes);
    Map<String, TrackedAlert> tracked = new TreeMap<>(alerts.tracked());
    for (Map.Entry<String, TrackedAlert> alert : tracked.entrySet()) {
      Firing firing = alert.getValue().firing();
      String revision = firing == null ? "" : plans.revisionOf(firing.finding());
      if (firing != null && !revision.equals(firing.planRevision())) {
        if (!changed.contains(alert.getValue().key())) {
          firing = firing.republishing(now);
          all.add(firing.toAlert());
        }
        alert.setValue(alert.getValue().with(firing.withPlan(revision)));
      }
    }
    all.replaceAll(
        change ->
            change.outcome() == null
                ? change.with(plans.adviceOn(change.finding()), null)
                : change);
    return new AlertChanges(new AlertSet(tracked, alerts.spells()), all);
  }
}
