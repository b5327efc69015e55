/**
 * Chooses the spot and on-demand instances for a window's batch tasks (Dezhabad 2022, chapter 4).
 */
@NullMarked
package dev.tidemark.models.spot.allocation;

import org.jspecify.annotations.NullMarked;
