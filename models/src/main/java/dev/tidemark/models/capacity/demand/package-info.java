/** Sums a pool's members into one series of demand, whoever comes, goes or falls silent. */
@NullMarked
package dev.tidemark.models.capacity.demand;

import org.jspecify.annotations.NullMarked;
