package dev.tidemark.models.features;

import dev.tidemark.models.numeric.Curves;
import dev.tidemark.models.series.Reading;

/** RACANN's features of a series, at the step that it has just observed. */
public final class ThesisInputs {
  /** No share of the whole counts for more, or one wild series would ruin its cohort's weights. */
  private static final float LARGEST_SHARE = 10;

  private ThesisInputs() {}

  public static float share(float value, float whole) {
    return Math.max(-LARGEST_SHARE, Math.min(LARGEST_SHARE, value / whole));
  }

  /** The past that windows of up to so many steps need. */
  public static Lookback lookback(
      SeriesMemory series, Timeline timeline, Reading reading, int window) {
    double capacity = reading.traits().capacity();
    float[] week = series.quantiles.week;
    float peak = Math.max(Math.abs(series.last()), Math.max(week[Curves.TOP], -week[Curves.P02]));
    float whole = Double.isNaN(capacity) ? (peak > 0 ? peak : 1) : (float) capacity;
    float[] values = new float[1 + Math.max(window, Lookback.LAGS)];
    for (int lag = 0; lag < values.length; lag++) {
      float value = series.history.get(series.step - lag);
      values[lag] = Float.isNaN(value) ? values[lag - 1] : share(value, whole);
    }
    return new Lookback(
        values,
        share(series.calendar.get(Timeline.DAYS), whole),
        share(series.calendar.get(timeline.calendar(series.step).dayOfWeek()), whole),
        whole,
        reading.time(),
        reading.length());
  }

  /**
   * The features with the thesis's inputs for each horizon. The one series input is what they are
   * shares of.
   */
  public static Features features(SeriesMemory series, Timeline timeline, Reading reading) {
    Features own = FeatureSet.SHIPPED.of(timeline, series);
    Lookback past =
        lookback(series, timeline, reading, series.diffs.get(series.diffs.size() - 1).horizon);
    return new Features(
        own.context(),
        own.last(),
        own.standing(),
        new float[] {past.whole()},
        own.outlooks().stream()
            .map(
                outlook ->
                    new Outlook(
                        outlook.horizon(),
                        outlook.scale(),
                        past.inputs(outlook.horizon(), timeline.zone),
                        outlook.anchors()))
            .toList());
  }
}
