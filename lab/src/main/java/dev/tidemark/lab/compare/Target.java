package dev.tidemark.lab.compare;

import dev.tidemark.models.forecast.features.Features;
import dev.tidemark.models.forecast.features.HorizonFeatures;
import dev.tidemark.models.racann.RacannWindow;
import dev.tidemark.models.series.CalendarContext;
import dev.tidemark.models.series.Reading;
import org.apache.commons.lang3.ArrayUtils;
import org.hipparchus.util.FastMath;

/**
 * One value to be forecast, with all that any model may know of its past.
 *
 * @param features the default model's, with this one horizon
 * @param horizon how many steps ahead it lies
 * @param actual NaN until its step has come
 * @param next the value of the very next step, which a recursive model learns
 */
public record Target(
    Reading reading,
    Features features,
    RacannWindow lookback,
    int horizon,
    float actual,
    float next) {
  public CalendarContext context() {
    return features.context();
  }

  public HorizonFeatures atHorizon() {
    return features.byHorizon().get(0);
  }

  /** The default model's inputs, which are free of the series' unit. */
  public float[] inputs() {
    return ArrayUtils.addAll(features.inputs(), atHorizon().inputs());
  }

  /**
   * The change to be forecast, on a scale that tames bursts. Quantiles carry over from it exactly.
   */
  public float change() {
    return (float) FastMath.asinh((actual - features.last()) / atHorizon().scale());
  }

  /** The value that a {@link #change} stands for. */
  public double valueOf(double change) {
    return features.last() + atHorizon().scale() * Math.sinh(Math.max(-20, Math.min(20, change)));
  }
}
