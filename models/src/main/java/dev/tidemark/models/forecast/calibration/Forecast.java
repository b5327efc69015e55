package dev.tidemark.models.forecast.calibration;

import dev.tidemark.models.explain.Explanation;
import dev.tidemark.models.forecast.features.SeriesFlags;
import dev.tidemark.models.numeric.QuantileGrid;
import dev.tidemark.models.series.CalendarContext;
import dev.tidemark.models.series.Reading;
import dev.tidemark.models.storage.Codecs;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;

/** A series' finished forecast from one step. */
public record Forecast(
    Reading reading,
    CalendarContext context,
    SeriesFlags flags,
    List<HorizonForecast> horizons,
    Explanation explanation) {
  /** A quantile of one horizon, at the probit of its level. */
  public double quantile(HorizonForecast prediction, double probit) {
    double value = QuantileGrid.at(prediction.curve(), probit);
    return flags.beenNegative() ? value : Math.max(0, value);
  }

  /** Whether it is evidence for rules: explained, warmed up, not constant and not excluded. */
  public boolean teachesRules() {
    return !explanation.contributions().isEmpty()
        && !flags.warmingUp()
        && !flags.constant()
        && reading.isLearnable();
  }

  public void write(DataOutput out) throws IOException {
    reading.write(out);
    context.write(out);
    flags.write(out);
    Codecs.write(out, horizons, HorizonForecast::write);
    explanation.write(out);
  }

  public static Forecast read(DataInput in) throws IOException {
    return new Forecast(
        Reading.read(in),
        CalendarContext.read(in),
        SeriesFlags.read(in),
        Codecs.read(in, HorizonForecast::read),
        Explanation.read(in));
  }
}
