package dev.tidemark.models.pipeline;

import dev.tidemark.models.forecast.calibration.Forecast;
import dev.tidemark.models.forecast.calibration.ForecastError;
import dev.tidemark.models.forecast.calibration.ForecastPostProcessor;
import dev.tidemark.models.forecast.learning.RawForecast;
import java.util.List;
import java.util.function.Consumer;

/**
 * Keyed by series. Corrects a raw forecast by the errors of the series' earlier ones.
 *
 * @param errors gets the error of each earlier forecast that comes due
 */
public record CalibrateFunction<S extends ForecastPostProcessor>(Consumer<ForecastError> errors)
    implements StepFunction<RawForecast, Forecast, S> {

  @Override
  public long apply(
      S finisher, String key, long end, List<RawForecast> rawForecasts, Consumer<Forecast> out) {
    out.accept(finisher.postProcess(rawForecasts.get(0), errors));
    return rawForecasts.get(0).reading().expiry();
  }
}
