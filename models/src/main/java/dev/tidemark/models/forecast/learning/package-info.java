/**
 * Online learning: a cohort keeps examples from its series, labels them as time passes, and trains
 * its network on them.
 */
@NullMarked
package dev.tidemark.models.forecast.learning;

import org.jspecify.annotations.NullMarked;
