package dev.tidemark.models.forecast.scoring;

import dev.tidemark.models.forecast.calibration.Forecast;
import dev.tidemark.models.forecast.calibration.HorizonForecast;
import java.time.Duration;

/** One horizon of a forecast, with its actual value. */
public record ScoredForecast(Forecast forecast, HorizonForecast prediction, double actual) {
  public Duration horizon() {
    return Duration.ofMillis(prediction.horizon() * forecast.reading().length());
  }
}
