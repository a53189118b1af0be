/** Debounces verdicts into alerts, holds their published plans, and follows the outcome. */
@NullMarked
package io.shardwatch.model.alert;

import org.jspecify.annotations.NullMarked;
