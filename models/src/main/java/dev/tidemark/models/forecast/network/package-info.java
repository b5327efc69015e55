/**
 * The forecasting network on plain arrays: its layers, their gradients and the optimiser.
 * Frameworks cost too much at these batch sizes.
 */
@NullMarked
package dev.tidemark.models.forecast.network;

import org.jspecify.annotations.NullMarked;
