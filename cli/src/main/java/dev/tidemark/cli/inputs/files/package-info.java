/** Metrics in files: reading them into a sample table in time order, and writing them. */
@NullMarked
package dev.tidemark.cli.inputs.files;

import org.jspecify.annotations.NullMarked;
