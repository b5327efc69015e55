/**
 * The report and the live page: one bounded model of the output records, and one page that draws
 * it.
 */
@NullMarked
package dev.tidemark.cli.server.page;

import org.jspecify.annotations.NullMarked;
