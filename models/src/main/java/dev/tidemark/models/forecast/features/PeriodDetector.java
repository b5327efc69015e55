package dev.tidemark.models.forecast.features;

import static dev.tidemark.models.numeric.FastestKernels.KERNELS;

import dev.tidemark.models.storage.FloatArrays;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;

/** Finds the period, up to some hours, at which a series' changes repeat: timers and cron jobs. */
final class PeriodDetector {
  private static final int WINDOW = 576;
  private static final int LONGEST = 150;

  /** Those up to the longest, in whole vectors. */
  private static final int LAGS = 160;

  private static final int SHORT_LAGS = 4;

  /** The best period, in steps. */
  final int period;

  /** Autocorrelation of the changes at lags 1 to 4, at an hour and at the period. */
  final float[] correlations;

  private PeriodDetector(int period, float[] correlations) {
    this.period = period;
    this.correlations = correlations;
  }

  static PeriodDetector none() {
    return new PeriodDetector(2, new float[SHORT_LAGS + 2]);
  }

  static PeriodDetector of(History history, long now, int hour, float typicalChange) {
    // Squashed, so that one burst doesn't decide, and followed by zeros.
    float[] changes = new float[WINDOW + Math.max(hour, LAGS)];
    float[] values = history.slice(now, WINDOW + 1);
    for (int i = 0; i < WINDOW; i++) {
      float change = (values[i + 1] - values[i]) / typicalChange;
      changes[i] = Float.isNaN(change) ? 0 : Math.round(200 * InputScaling.squash(change));
    }
    float[] products = laggedProducts(changes);
    float energy = Math.max(1, products[0]);
    int period = 2;
    float best = -1;
    for (int lag = 2; lag <= LONGEST; lag++) {
      float correlation = products[lag] / energy;
      // A multiple of the period must do clearly better to replace it.
      if (correlation > best + 0.03f) {
        best = correlation;
        period = lag;
      }
    }
    float[] correlations = new float[SHORT_LAGS + 2];
    for (int lag = 1; lag <= SHORT_LAGS; lag++) {
      correlations[lag - 1] = products[lag] / energy;
    }
    correlations[SHORT_LAGS] = laggedProduct(changes, hour) / energy;
    correlations[SHORT_LAGS + 1] = best;
    return new PeriodDetector(period, correlations);
  }

  private static float laggedProduct(float[] changes, int lag) {
    float sum = 0;
    for (int i = 0; i < WINDOW; i++) {
      sum += changes[i] * changes[i + lag];
    }
    return sum;
  }

  /** The same for every lag at once. */
  private static float[] laggedProducts(float[] changes) {
    float[][] later = new float[WINDOW][];
    Arrays.setAll(later, i -> Arrays.copyOfRange(changes, i, i + LAGS));
    float[][] products = new float[1][LAGS];
    KERNELS.addProduct(products, new float[][] {changes}, later);
    return products[0];
  }

  void write(DataOutput out) throws IOException {
    out.writeShort(period);
    FloatArrays.write(out, correlations);
  }

  static PeriodDetector read(DataInput in) throws IOException {
    return new PeriodDetector(in.readShort(), FloatArrays.read(in));
  }
}
