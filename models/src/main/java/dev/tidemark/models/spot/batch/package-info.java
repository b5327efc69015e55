/** Batch jobs: their classes, their arrivals in each window, and what is still running. */
@NullMarked
package dev.tidemark.models.spot.batch;

import org.jspecify.annotations.NullMarked;
