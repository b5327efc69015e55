/** The command line's own Kafka clients: checking topics, and reading the outputs. */
@NullMarked
package dev.tidemark.cli.kafka;

import org.jspecify.annotations.NullMarked;
