package dev.tidemark.lab.prior;

import dev.tidemark.models.forecast.features.FeatureSet;
import dev.tidemark.models.forecast.network.AdamState;
import dev.tidemark.models.forecast.network.Hyperparameters;
import dev.tidemark.models.forecast.network.Network;
import dev.tidemark.models.forecast.network.TrainingExample;
import dev.tidemark.models.forecast.network.Weights;
import dev.tidemark.models.forecast.network.Workspace;
import dev.tidemark.models.series.Hashes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Trains the shared weights on synthetic examples. The result depends on the seed alone, not on the
 * cores.
 */
public final class Pretraining {
  private static final int SLICES = 2;
  private static final int SLICE = 128;
  private static final float PEAK_RATE = 2e-3f;
  private static final float WEIGHT_DECAY = 0.03f;
  private static final int WARM_UP = 300;

  private Pretraining() {}

  /** Each round brings this many new series, so that none is learned by heart. */
  private static final int SERIES_PER_ROUND = 250;

  private static final int UPDATES_PER_ROUND = 1000;

  /** A batch is drawn from the examples of this many rounds. */
  private static final int ROUNDS_KEPT = 6;

  public static Weights train(Hyperparameters sizes, int updates, long seed, Runnable onUpdate) {
    AdamState adam = new AdamState(Network.untrained(seed, FeatureSet.SHIPPED.layout(), sizes));
    Weights zeros = adam.weights().zeros();
    Network network = new Network(adam.weights(), Map.of());
    List<List<TrainingExample>> rounds = new ArrayList<>();
    for (int update = 0; update < updates; update++) {
      if (update % UPDATES_PER_ROUND == 0) {
        rounds.add(
            SyntheticDataset.generate(
                Math.min(SERIES_PER_ROUND, 1 + updates / 8), Hashes.mix(~seed, update)));
        rounds.subList(0, Math.max(0, rounds.size() - ROUNDS_KEPT)).clear();
      }
      long draw = Hashes.mix(seed, update);
      List<Weights> gradients =
          IntStream.range(0, SLICES)
              .parallel()
              .mapToObj(
                  slice ->
                      network
                          .gradient(draw(rounds, Hashes.mix(draw, slice)), new Workspace())
                          .shared())
              .toList();
      gradients.subList(1, SLICES).forEach(gradients.get(0)::add);
      float rate = PEAK_RATE * Math.min((update + 1f) / WARM_UP, 1 - (float) update / updates);
      adam.update(gradients.get(0), rate, zeros, WEIGHT_DECAY * rate, 0.005f);
      onUpdate.run();
    }
    return adam.average();
  }

  private static List<TrainingExample> draw(List<List<TrainingExample>> rounds, long seed) {
    Random random = new Random(seed);
    return Stream.generate(() -> rounds.get(random.nextInt(rounds.size())))
        .limit(SLICE)
        .map(round -> round.get(random.nextInt(round.size())))
        .toList();
  }
}
