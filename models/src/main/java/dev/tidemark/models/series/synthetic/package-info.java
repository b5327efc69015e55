/** Seeded synthetic workloads, for the demo, the tests and the prior. */
@NullMarked
package dev.tidemark.models.series.synthetic;

import org.jspecify.annotations.NullMarked;
