/** Remedies that fit the cause, as mongosh commands for a person to run. */
@NullMarked
package io.shardwatch.model.remedy;

import org.jspecify.annotations.NullMarked;
