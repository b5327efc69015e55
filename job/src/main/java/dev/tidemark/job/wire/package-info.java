/** Input records as bytes, with a reason for each that can't be read. */
@NullMarked
package dev.tidemark.job.wire;

import org.jspecify.annotations.NullMarked;
