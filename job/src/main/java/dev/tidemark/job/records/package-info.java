/** The output records, field for field as they are written and read. */
@NullMarked
package dev.tidemark.job.records;

import org.jspecify.annotations.NullMarked;
