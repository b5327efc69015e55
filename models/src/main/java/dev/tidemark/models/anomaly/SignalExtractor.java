package dev.tidemark.models.anomaly;

import dev.tidemark.models.forecast.calibration.Forecast;
import dev.tidemark.models.forecast.calibration.HorizonForecast;
import dev.tidemark.models.numeric.QuantileGrid;
import dev.tidemark.models.series.Reading;
import dev.tidemark.models.storage.FloatArrays;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;

/** Derives the detector's signals from a series' last hour and its forecast for the next step. */
final class SignalExtractor {
  private static final long HOUR = Duration.ofHours(1).toMillis();
  private static final int MOST_VALUES = 60;

  /** Newest first; NaN in gaps. */
  private float[] values = {};

  private long step;
  private float[] next = FloatArrays.unknown(QuantileGrid.KNOTS);
  private long nextStep;

  /**
   * Takes a step.
   *
   * @param narrowest the least width of a band, so that a tiny change in a flat series gives no
   *     large residual
   */
  DetectorSignals observe(Forecast forecast, int hour, float narrowest) {
    Reading reading = forecast.reading();
    float value = (float) reading.value();
    float before = values.length == 0 ? value : values[0];
    if (values.length == 0) {
      values =
          FloatArrays.unknown((int) Math.max(1, Math.min(MOST_VALUES, HOUR / reading.length())));
    }
    int moved = (int) Math.min(values.length, reading.step() - step);
    System.arraycopy(values, 0, values, moved, values.length - moved);
    Arrays.fill(values, 0, moved, Float.NaN);
    values[0] = value;
    step = reading.step();
    float sum = 0;
    int count = 0;
    float floor = value;
    float ceiling = value;
    for (int i = 0; i < values.length; i++) {
      if (!Float.isNaN(values[i])) {
        sum += values[i];
        count++;
      }
      if (i < values.length / 3) {
        floor = Math.min(floor, values[i]);
        ceiling = Math.max(ceiling, values[i]);
      }
    }
    boolean foreseen = nextStep == step;
    float expected = foreseen ? next[QuantileGrid.P50] : before;
    float width =
        Math.max(
            next[QuantileGrid.P98] - next[QuantileGrid.P02], Math.max(narrowest, Float.MIN_NORMAL));
    float normalizedResidual =
        foreseen ? Math.max(-1e6f, Math.min(1e6f, (value - expected) / width)) : Float.NaN;
    HorizonForecast first = forecast.horizons().get(0);
    System.arraycopy(first.curve(), 0, next, 0, next.length);
    nextStep = step + first.horizon();
    return new DetectorSignals(
        value,
        4 * count > 3 * values.length ? sum / count : Float.NaN,
        normalizedResidual,
        floor,
        ceiling,
        expected,
        hour);
  }

  void write(DataOutput out) throws IOException {
    FloatArrays.write(out, values);
    out.writeLong(step);
    FloatArrays.write(out, next);
    out.writeLong(nextStep);
  }

  static SignalExtractor read(DataInput in) throws IOException {
    SignalExtractor extractor = new SignalExtractor();
    extractor.values = FloatArrays.read(in);
    extractor.step = in.readLong();
    extractor.next = FloatArrays.read(in);
    extractor.nextStep = in.readLong();
    return extractor;
  }
}
