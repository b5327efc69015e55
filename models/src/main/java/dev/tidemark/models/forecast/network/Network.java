package dev.tidemark.models.forecast.network;

import dev.tidemark.models.forecast.features.FeatureLayout;
import dev.tidemark.models.forecast.features.Features;
import dev.tidemark.models.series.CalendarContext;
import dev.tidemark.models.series.Hashes;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * The shared weights, and the sub-networks by name. A sample passes through the shared part, its
 * month's sub-network and its weekday's (Nelson 2020, section 5.1); one that doesn't exist adds
 * nothing.
 */
public record Network(Weights shared, Map<String, Weights> subNetworks) {
  static final int SERIES = 0;
  static final int JOIN = 1;
  static final int HORIZON = 2;
  static final int HIDDEN = 3;
  static final int OUTPUT = 4;

  /** Shared weights that have learned nothing. */
  public static Weights untrained(long seed, FeatureLayout layout, Hyperparameters sizes) {
    Random random = new Random(seed);
    return new Weights(
        List.of(
            Layer.random(layout.seriesInputs().size(), sizes.seriesUnits(), 2, random),
            Layer.random(sizes.seriesUnits(), sizes.joinedUnits(), 1, random),
            Layer.random(layout.horizonInputs().size(), sizes.joinedUnits(), 1, random),
            Layer.random(sizes.joinedUnits(), sizes.hiddenUnits(), 2, random),
            Layer.random(sizes.hiddenUnits(), QuantileMixtureHead.OUTPUTS, 0.01, random)));
  }

  /** Its outgoing weights are zero, so its arrival changes no forecast. */
  public static Weights newSubNetwork(String name, FeatureLayout layout, Hyperparameters sizes) {
    Random random = new Random(Hashes.mix(name.hashCode()));
    return new Weights(
        List.of(
            Layer.random(layout.seriesInputs().size(), sizes.contextUnits(), 2, random),
            new Layer(sizes.contextUnits(), sizes.joinedUnits())));
  }

  /**
   * Whether every part is finite. One update by a gradient that isn't would ruin the weights for
   * good.
   */
  public boolean isFinite() {
    return shared.isFinite() && subNetworks.values().stream().allMatch(Weights::isFinite);
  }

  /** The names of the sub-networks that a context is assembled from. */
  public static List<String> subNetworksOf(CalendarContext context) {
    return List.of(context.month().name(), context.weekday().name());
  }

  /** Runs a batch through the network, in the matrices of the workspace's last pass. */
  public ForwardPass run(List<Features> batch, Workspace space) {
    return new ForwardPass(this, batch, space);
  }

  /** The gradient of the examples' summed loss, for the shared part and the sub-networks in use. */
  public Network gradient(List<TrainingExample> batch, Workspace space) {
    return run(batch.stream().map(TrainingExample::features).toList(), space)
        .backward(batch.stream().map(TrainingExample::labels).toList());
  }
}
