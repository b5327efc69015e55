/** Turns a pool's forecasts into the number of units that it should have. */
@NullMarked
package dev.tidemark.models.capacity;

import org.jspecify.annotations.NullMarked;
