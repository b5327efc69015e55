/** Reads history and live metrics from a Prometheus-compatible API, a step at a time. */
@NullMarked
package dev.tidemark.cli.inputs.prometheus;

import org.jspecify.annotations.NullMarked;
