package dev.tidemark.models.forecast.features;

import dev.tidemark.models.numeric.EwmaArray;
import dev.tidemark.models.numeric.QuantileGrid;
import dev.tidemark.models.storage.FloatArrays;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * Statistics of a series' differences over one horizon. It gives the naive forecast and the
 * horizon's scale.
 */
final class HorizonDiffStats {
  /** The series' overall scale counts as this many changes, which steadies the first ones. */
  private static final float PRIOR_COUNT = 3;

  final int horizon;
  private EwmaArray size = new EwmaArray(1);
  private float[] curve = FloatArrays.unknown(QuantileGrid.KNOTS);

  HorizonDiffStats(int horizon) {
    this.horizon = horizon;
  }

  void observe(StepClock clock, History history, long now) {
    size.add(0, Math.abs(history.get(now) - history.get(now - horizon)), clock.twoDayRate);
  }

  /**
   * Takes the past week's changes afresh, from its values and those a horizon earlier, which it
   * overwrites.
   */
  void refresh(float[] earlier, float[] later) {
    for (int i = 0; i < earlier.length; i++) {
      earlier[i] = later[i] - earlier[i];
    }
    curve = QuantileGrid.ofKnown(earlier);
  }

  /** Quantiles of the change; NaN until one has been seen. */
  float[] curve() {
    return curve;
  }

  /** The usual size of the change. */
  float scale(float seriesScale) {
    float count = size.count(0);
    float mean = size.getOr(0, 0);
    return Math.max(
        mean + (seriesScale - mean) * PRIOR_COUNT / (count + PRIOR_COUNT), 0.02f * seriesScale);
  }

  void write(DataOutput out) throws IOException {
    out.writeInt(horizon);
    size.write(out);
    FloatArrays.write(out, curve);
  }

  static HorizonDiffStats read(DataInput in) throws IOException {
    HorizonDiffStats changes = new HorizonDiffStats(in.readInt());
    changes.size = EwmaArray.read(in);
    changes.curve = FloatArrays.read(in);
    return changes;
  }
}
