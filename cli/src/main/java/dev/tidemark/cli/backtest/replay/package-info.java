/** Replays a backtest's demand and jobs under other ways to scale, and prices each. */
@NullMarked
package dev.tidemark.cli.backtest.replay;

import org.jspecify.annotations.NullMarked;
