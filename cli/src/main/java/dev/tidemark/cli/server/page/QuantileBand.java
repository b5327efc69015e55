package dev.tidemark.cli.server.page;

import dev.tidemark.job.records.ForecastRecord;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** The fields of the lowest, the middle and the highest quantile that forecasts have. */
record QuantileBand(String low, String middle, String high) {
  static QuantileBand of(List<Double> quantiles) {
    return new QuantileBand(
        ForecastRecord.field(Collections.min(quantiles)),
        ForecastRecord.field(
            Collections.min(quantiles, Comparator.comparingDouble(level -> Math.abs(level - 0.5)))),
        ForecastRecord.field(Collections.max(quantiles)));
  }
}
