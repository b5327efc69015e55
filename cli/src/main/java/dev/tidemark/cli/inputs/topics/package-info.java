/** Writes to the job's input topics. */
@NullMarked
package dev.tidemark.cli.inputs.topics;

import org.jspecify.annotations.NullMarked;
