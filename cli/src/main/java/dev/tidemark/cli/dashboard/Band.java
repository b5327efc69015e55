package dev.tidemark.cli.dashboard;

import dev.tidemark.job.wire.ForecastJson;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** The fields of the lowest, the middle and the highest quantile that forecasts have. */
record Band(String low, String middle, String high) {
  static Band of(List<Double> quantiles) {
    return new Band(
        ForecastJson.field(Collections.min(quantiles)),
        ForecastJson.field(
            Collections.min(quantiles, Comparator.comparingDouble(level -> Math.abs(level - 0.5)))),
        ForecastJson.field(Collections.max(quantiles)));
  }
}
