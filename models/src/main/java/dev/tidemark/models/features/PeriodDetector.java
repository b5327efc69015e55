package dev.tidemark.models.features;

import static dev.tidemark.models.numeric.FastestKernels.KERNELS;

import dev.tidemark.models.storage.Floats;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** Finds the period, up to some hours, at which a series' changes repeat: timers and cron jobs. */
final class PeriodDetector {
  private static final int WINDOW = 576;
  private static final int LONGEST = 150;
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
    // Squashed, so that one burst doesn't decide; whole numbers, whose sums don't depend on their
    // order; and followed by zeros.
    int[] changes = new int[2 * WINDOW];
    float[] values = history.slice(now, WINDOW + 1);
    for (int i = 0; i < WINDOW; i++) {
      float change = (values[i + 1] - values[i]) / typicalChange;
      changes[i] = Float.isNaN(change) ? 0 : Math.round(200 * InputScaling.squash(change));
    }
    float energy = Math.max(1, product(changes, 0));
    int period = 2;
    float best = -1;
    for (int lag = 2; lag <= LONGEST; lag++) {
      float correlation = product(changes, lag) / energy;
      // A multiple of the period must do clearly better to replace it.
      if (correlation > best + 0.03f) {
        best = correlation;
        period = lag;
      }
    }
    float[] correlations = new float[SHORT_LAGS + 2];
    for (int lag = 1; lag <= SHORT_LAGS; lag++) {
      correlations[lag - 1] = product(changes, lag) / energy;
    }
    correlations[SHORT_LAGS] = product(changes, hour) / energy;
    correlations[SHORT_LAGS + 1] = best;
    return new PeriodDetector(period, correlations);
  }

  private static int product(int[] changes, int lag) {
    return KERNELS.laggedProduct(changes, Math.min(lag, WINDOW), WINDOW);
  }

  void write(DataOutput out) throws IOException {
    out.writeShort(period);
    Floats.write(out, correlations);
  }

  static PeriodDetector read(DataInput in) throws IOException {
    return new PeriodDetector(in.readShort(), Floats.read(in));
  }
}
