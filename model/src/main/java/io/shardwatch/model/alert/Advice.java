package io.shardwatch.model.alert;

import io.shardwatch.model.plan.Plan;
import io.shardwatch.model.plan.Progress;

/** The plan that a collection's alerts carry, and how far it has got. */
public record Advice(Plan plan, Progress progress) {}
