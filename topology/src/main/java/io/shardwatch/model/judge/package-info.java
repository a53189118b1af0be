/** Merges every partition's summaries into rolling windows, and runs the rules slice by slice. */
@NullMarked
package io.shardwatch.model.judge;

import org.jspecify.annotations.NullMarked;
