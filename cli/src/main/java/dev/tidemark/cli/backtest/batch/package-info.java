/**
 * What the commands say about batch jobs: a workload's profile, and how a backtest's allocations
 * fared.
 */
@NullMarked
package dev.tidemark.cli.backtest.batch;

import org.jspecify.annotations.NullMarked;
