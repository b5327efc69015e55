package dev.tidemark.models.forecast.network;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;

/**
 * The state of the Adam optimiser (Kingma and Ba 2015): the weights, their moments, and the moving
 * average of the weights that forecasts use.
 */
public final class AdamState {
  private static final float BETA1 = 0.9f;
  private static final float BETA2 = 0.999f;

  /** Keeps the moments of an unused weight from decaying into subnormal numbers, which are slow. */
  private static final float TINY = 1e-15f;

  private final Weights weights;
  private final Weights average;
  private final Weights mean;
  private final Weights square;
  private long updates;

  public AdamState(Weights start) {
    this(start.copy(), start.copy(), start.zeros(), start.zeros(), 0);
  }

  private AdamState(Weights weights, Weights average, Weights mean, Weights square, long updates) {
    this.weights = weights;
    this.average = average;
    this.mean = mean;
    this.square = square;
    this.updates = updates;
  }

  public Weights weights() {
    return weights;
  }

  public Weights average() {
    return average;
  }

  /**
   * Takes one step down a gradient.
   *
   * @param decayTarget the weights to shrink towards
   * @param weightDecay the share of the way home that each step takes back
   * @param averaging the weight of this step in the moving average
   */
  public void update(
      Weights gradient, float rate, Weights decayTarget, float weightDecay, float averaging) {
    updates++;
    float corrected =
        (float)
            (rate
                * Math.sqrt(1 - Math.pow(BETA2, (double) updates))
                / (1 - Math.pow(BETA1, (double) updates)));
    for (int layer = 0; layer < weights.layers.size(); layer++) {
      float[][] rows = weights.layers.get(layer).rows;
      for (int row = 0; row < rows.length; row++) {
        float[] means = mean.layers.get(layer).rows[row];
        float[] squares = square.layers.get(layer).rows[row];
        updateMoments(means, squares, gradient.layers.get(layer).rows[row]);
        descend(rows[row], means, squares, corrected);
        lerp(rows[row], decayTarget.layers.get(layer).rows[row], weightDecay);
        lerp(average.layers.get(layer).rows[row], rows[row], averaging);
      }
    }
  }

  private static void updateMoments(float[] means, float[] squares, float[] gradient) {
    for (int i = 0; i < means.length; i++) {
      float slope = gradient[i] + TINY;
      means[i] = BETA1 * means[i] + (1 - BETA1) * slope;
      squares[i] = BETA2 * squares[i] + (1 - BETA2) * slope * slope;
    }
  }

  private static void descend(float[] row, float[] means, float[] squares, float rate) {
    for (int i = 0; i < row.length; i++) {
      row[i] -= rate * means[i] / ((float) Math.sqrt(squares[i]) + 1e-4f);
    }
  }

  private static void lerp(float[] row, float[] target, float share) {
    for (int i = 0; i < row.length; i++) {
      row[i] += share * (target[i] - row[i]);
    }
  }

  public void write(DataOutput out) throws IOException {
    for (Weights part : List.of(weights, average, mean, square)) {
      part.write(out);
    }
    out.writeLong(updates);
  }

  public static AdamState read(DataInput in) throws IOException {
    return new AdamState(
        Weights.read(in), Weights.read(in), Weights.read(in), Weights.read(in), in.readLong());
  }
}
