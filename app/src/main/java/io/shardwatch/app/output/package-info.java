/** What people and programs read: terminal lines, the replay report and status JSON. */
@NullMarked
package io.shardwatch.app.output;

import org.jspecify.annotations.NullMarked;
