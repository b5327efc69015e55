/** Batch jobs, and the spot and on-demand instances that run them. */
@NullMarked
package dev.tidemark.models.spot;

import org.jspecify.annotations.NullMarked;
