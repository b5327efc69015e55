package dev.tidemark.models.forecast.network;

import dev.tidemark.models.forecast.features.Features;
import dev.tidemark.models.storage.FloatArrays;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * A training example: features and their labels.
 *
 * @param labels for each horizon, the change from the last value over the horizon's scale; NaN
 *     until known
 */
public record TrainingExample(Features features, float[] labels) {
  public static TrainingExample unlabelled(Features features) {
    return new TrainingExample(features, FloatArrays.unknown(features.byHorizon().size()));
  }

  /** Records the value that the series took at one of the horizons. */
  public void label(int index, float actual) {
    labels[index] = (actual - features.last()) / features.byHorizon().get(index).scale();
  }

  public void write(DataOutput out) throws IOException {
    features.write(out);
    FloatArrays.write(out, labels);
  }

  public static TrainingExample read(DataInput in) throws IOException {
    return new TrainingExample(Features.read(in), FloatArrays.read(in));
  }
}
