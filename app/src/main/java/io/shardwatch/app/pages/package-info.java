/** Server-rendered pages. They need no script and nothing from another host. */
@NullMarked
package io.shardwatch.app.pages;

import org.jspecify.annotations.NullMarked;
