/** What a backtest or a demo leaves behind: a file for each output, and the summary. */
@NullMarked
package dev.tidemark.cli.backtest.results;

import org.jspecify.annotations.NullMarked;
