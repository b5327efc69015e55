/** What sources hand to the job, and what the job hands to its one sink. */
@NullMarked
package dev.tidemark.operators.records;

import org.jspecify.annotations.NullMarked;
