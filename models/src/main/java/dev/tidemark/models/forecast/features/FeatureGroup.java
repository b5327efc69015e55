package dev.tidemark.models.forecast.features;

import dev.tidemark.models.numeric.QuantileGrid;

/** A feature group: network inputs and baseline forecasts under a name that an operator knows. */
public enum FeatureGroup {
  LATEST("latest value"),
  RECENT("last two hours"),
  DAY("last day"),
  WEEK("last week's range"),
  YESTERDAY("same time yesterday"),
  LAST_WEEK("same time last week"),
  DAILY("usual level at this time"),
  HOURLY("same minute of past hours"),
  VOLATILITY("recent volatility"),
  CLOCK("time of day"),
  WEEKEND("weekend"),
  /** The horizon, the step's length and the series' age, which explain nothing to an operator. */
  OTHER("other"),
  ANALOGS("similar past moments"),
  WEEKS("same time in past weeks"),
  TREND("trend"),
  MONTH("day of the month"),
  YEAR("same time last year");

  private final String label;

  FeatureGroup(String label) {
    this.label = label;
  }

  public String label() {
    return label;
  }

  /** The value that stands for the group, in the series' unit; NaN if none does. */
  public float value(float last, HorizonFeatures atHorizon) {
    float[] anchors = atHorizon.anchors();
    int recent = HorizonFeatures.curveStart(Anchors.RECENT);
    float distance =
        switch (this) {
          case LATEST -> 0;
          case RECENT -> anchors[recent + QuantileGrid.P50];
          case DAY -> anchors[HorizonFeatures.curveStart(Anchors.DAY) + QuantileGrid.P50];
          case YESTERDAY -> anchors[Anchors.YESTERDAY];
          case LAST_WEEK -> anchors[Anchors.LAST_WEEK];
          case HOURLY -> anchors[Anchors.HOURLY_REPEAT];
          case DAILY -> anchors[Anchors.MEDIAN];
          case ANALOGS -> anchors[HorizonFeatures.curveStart(Anchors.ANALOGS) + QuantileGrid.P50];
          case WEEKS -> anchors[Anchors.EARLIER_WEEKS];
          default -> Float.NaN;
        };
    return last + atHorizon.scale() * distance;
  }
}
