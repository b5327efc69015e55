/** Scores the job's records against a trace, with baselines that share nothing with the model. */
@NullMarked
package dev.tidemark.lab.score;

import org.jspecify.annotations.NullMarked;
