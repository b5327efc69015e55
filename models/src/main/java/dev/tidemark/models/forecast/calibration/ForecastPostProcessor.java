package dev.tidemark.models.forecast.calibration;

import dev.tidemark.models.forecast.learning.RawForecast;
import java.util.function.Consumer;

/**
 * A forecast post-processor: it corrects one series' raw forecasts by the errors of its earlier
 * ones.
 */
public interface ForecastPostProcessor {
  /**
   * Scores the forecasts that were made for this step, and corrects the raw forecast.
   *
   * @param errors gets the error of each forecast that is scored
   */
  Forecast postProcess(RawForecast raw, Consumer<ForecastError> errors);
}
