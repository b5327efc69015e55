/**
 * From a series' readings to its calibrated quantiles: features, the network, online learning,
 * calibration and scoring.
 */
@NullMarked
package dev.tidemark.models.forecast;

import org.jspecify.annotations.NullMarked;
