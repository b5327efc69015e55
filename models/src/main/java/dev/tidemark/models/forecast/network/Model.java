package dev.tidemark.models.forecast.network;

import static java.util.Objects.requireNonNull;

import dev.tidemark.models.forecast.features.FeatureSet;
import java.io.BufferedInputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/**
 * The forecasting model as a release or an experiment defines it: its inputs, hyperparameters and
 * prior.
 */
public final class Model {
  private final FeatureSet features;
  private final Hyperparameters hyperparameters;
  private final Weights prior;
  private final ModelSpec spec;

  public Model(FeatureSet features, Hyperparameters hyperparameters, Weights prior) {
    this.features = features;
    this.hyperparameters = hyperparameters;
    this.prior = prior;
    spec = new ModelSpec(features.layout(), hyperparameters.layerSizes(), prior.checksum());
  }

  /** Its prior was made by {@code tidemark pretrain}, from synthetic workloads alone. */
  public static Model shipped() {
    try (InputStream bytes =
        new BufferedInputStream(requireNonNull(Model.class.getResourceAsStream("prior.bin")))) {
      return read(new DataInputStream(bytes), FeatureSet.SHIPPED, Hyperparameters.SHIPPED);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public FeatureSet features() {
    return features;
  }

  public Hyperparameters hyperparameters() {
    return hyperparameters;
  }

  public Weights prior() {
    return prior;
  }

  public ModelSpec spec() {
    return spec;
  }

  /** Writes a prior's file: the weights, and then their spec. */
  public void write(DataOutput out) throws IOException {
    prior.write(out);
    out.writeUTF(spec.text());
  }

  /**
   * Reads a prior's file.
   *
   * @throws IllegalArgumentException if it was trained for other inputs or layer sizes
   */
  public static Model read(DataInput in, FeatureSet features, Hyperparameters hyperparameters)
      throws IOException {
    Model model = new Model(features, hyperparameters, Weights.read(in));
    ModelSpec trainedFor = ModelSpec.parse(in.readUTF());
    if (!trainedFor.equals(model.spec)) {
      throw new IllegalArgumentException(
          "The prior doesn't fit the model's "
              + model.spec.changesFrom(trainedFor)
              + ". Train one that does with tidemark pretrain.");
    }
    return model;
  }
}
