/** What each page of the console shows. The templates in {@code src/main/jte} lay it out. */
@NullMarked
package io.shardwatch.app.console;

import org.jspecify.annotations.NullMarked;
