/**
 * Fuzzy rules that sum up what a model forecasts in one context, and which inputs move it (Nelson
 * 2020, sections 3.2 and 5.3.3).
 */
@NullMarked
package dev.tidemark.models.explain;

import org.jspecify.annotations.NullMarked;
