/**
 * The parts of the thesis's RACANN (Nelson 2020, chapter 5) that need no library: its shared
 * weights, its online training and its explanations.
 */
@NullMarked
package dev.tidemark.models.racann;

import org.jspecify.annotations.NullMarked;
