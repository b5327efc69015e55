/** Sets forecasts against what then happened, for backtests, ablations and tests. */
@NullMarked
package dev.tidemark.models.forecast.scoring;

import org.jspecify.annotations.NullMarked;
