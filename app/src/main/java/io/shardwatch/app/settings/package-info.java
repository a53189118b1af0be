/** Settings, from flags, {@code SHARDWATCH_*} variables and one YAML file. */
@NullMarked
package io.shardwatch.app.settings;

import org.jspecify.annotations.NullMarked;
