/** Reviews and checks as documents, for a file or a page. */
@NullMarked
package io.shardwatch.app.report;

import org.jspecify.annotations.NullMarked;
