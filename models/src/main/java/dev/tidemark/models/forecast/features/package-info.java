/**
 * What the network is told of a series: its history, running statistics and seasonal profiles,
 * turned into inputs that have no unit.
 */
@NullMarked
package dev.tidemark.models.forecast.features;

import org.jspecify.annotations.NullMarked;
