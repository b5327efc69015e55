/** Where samples come from: files and Prometheus, and the topics that they are sent to. */
@NullMarked
package dev.tidemark.cli.inputs;

import org.jspecify.annotations.NullMarked;
