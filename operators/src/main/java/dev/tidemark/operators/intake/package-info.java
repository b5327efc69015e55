/** The first stage: event time from the sources' records, and the routing of those records. */
@NullMarked
package dev.tidemark.operators.intake;

import org.jspecify.annotations.NullMarked;
