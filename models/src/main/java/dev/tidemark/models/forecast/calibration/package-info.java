/**
 * The last stage of a forecast: each series blends the network with two plain forecasts, and
 * corrects the levels by its own misses.
 */
@NullMarked
package dev.tidemark.models.forecast.calibration;

import org.jspecify.annotations.NullMarked;
