/**
 * The latest decisions, forecasts and open incidents. Autoscalers, metrics and the page all read
 * them.
 */
@NullMarked
package dev.tidemark.cli.server.latest;

import org.jspecify.annotations.NullMarked;
