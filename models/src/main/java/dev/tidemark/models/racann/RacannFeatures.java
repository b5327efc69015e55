package dev.tidemark.models.racann;

import dev.tidemark.models.forecast.features.FeatureSet;
import dev.tidemark.models.forecast.features.Features;
import dev.tidemark.models.forecast.features.HorizonFeatures;
import dev.tidemark.models.forecast.features.SeriesFeatureState;
import dev.tidemark.models.forecast.features.StepClock;
import dev.tidemark.models.numeric.QuantileGrid;
import dev.tidemark.models.series.Reading;

/** RACANN's features of a series, at the step that it has just observed. */
public final class RacannFeatures {
  /** No share of the whole counts for more, or one wild series would ruin its cohort's weights. */
  private static final float LARGEST_SHARE = 10;

  private RacannFeatures() {}

  public static float share(float value, float whole) {
    return Math.max(-LARGEST_SHARE, Math.min(LARGEST_SHARE, value / whole));
  }

  /** The past that windows of up to so many steps need. */
  public static RacannWindow lookback(
      SeriesFeatureState series, StepClock clock, Reading reading, int window) {
    double capacity = reading.metadata().capacity();
    float[] week = series.weekCurve();
    float peak =
        Math.max(
            Math.abs(series.valueAtLag(0)),
            Math.max(week[QuantileGrid.TOP], -week[QuantileGrid.P02]));
    float whole = Double.isNaN(capacity) ? (peak > 0 ? peak : 1) : (float) capacity;
    float[] values = new float[1 + Math.max(window, RacannWindow.LAGS)];
    for (int lag = 0; lag < values.length; lag++) {
      float value = series.valueAtLag(lag);
      values[lag] = Float.isNaN(value) ? values[lag - 1] : share(value, whole);
    }
    return new RacannWindow(
        values,
        share(series.monthMean(), whole),
        share(series.weekdayMean(clock), whole),
        whole,
        reading.time(),
        reading.length());
  }

  /**
   * The features with the thesis's inputs for each horizon. The one series input is what they are
   * shares of.
   */
  public static Features features(SeriesFeatureState series, StepClock clock, Reading reading) {
    Features shipped = FeatureSet.SHIPPED.of(clock, series);
    RacannWindow past =
        lookback(
            series,
            clock,
            reading,
            shipped.byHorizon().get(shipped.byHorizon().size() - 1).horizon());
    return new Features(
        shipped.context(),
        shipped.last(),
        shipped.flags(),
        new float[] {past.whole()},
        shipped.byHorizon().stream()
            .map(
                atHorizon ->
                    new HorizonFeatures(
                        atHorizon.horizon(),
                        atHorizon.scale(),
                        past.inputs(atHorizon.horizon(), clock.zone),
                        atHorizon.anchors()))
            .toList());
  }
}
