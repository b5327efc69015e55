/**
 * The HTTP side of the output topics: the live page, Prometheus metrics and JSON for autoscalers.
 */
@NullMarked
package dev.tidemark.cli.server;

import org.jspecify.annotations.NullMarked;
