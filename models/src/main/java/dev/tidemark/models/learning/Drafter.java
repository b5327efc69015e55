package dev.tidemark.models.learning;

import dev.tidemark.models.features.FeatureSet;
import dev.tidemark.models.features.Features;
import dev.tidemark.models.features.Outlook;
import dev.tidemark.models.network.Network;
import dev.tidemark.models.network.Pass;
import dev.tidemark.models.network.Workspace;
import dev.tidemark.models.rules.Explanation;
import dev.tidemark.models.series.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Runs a network over observations, and explains a few of its forecasts.
 *
 * @param cohortSize 0 if it isn't known yet
 */
record Drafter(Network network, FeatureSet inputs, int cohortSize) {
  /** Series are forecast this many at a time, which the processor's cache can hold. */
  private static final int BLOCK = 128;

  /** With many horizons they are fewer, so that a pass has at most this many columns. */
  private static final int MOST_COLUMNS = 10_000;

  private static final ThreadLocal<Workspace> WORKSPACE = ThreadLocal.withInitial(Workspace::new);

  void draft(List<Observation> observations, Consumer<Draft> out) {
    int horizons =
        observations.stream()
            .mapToInt(observation -> observation.features().outlooks().size())
            .max()
            .orElse(1);
    int size = Math.max(1, Math.min(BLOCK, MOST_COLUMNS / horizons));
    for (int from = 0; from < observations.size(); from += size) {
      List<Observation> block =
          observations.subList(from, Math.min(observations.size(), from + size));
      Pass pass = network.run(block.stream().map(Observation::features).toList(), WORKSPACE.get());
      Explanation[] explanations = Explainer.explain(block, pass, cohortSize, inputs);
      // All before any is passed on, since whoever takes them may use the workspace.
      List<Draft> drafts = new ArrayList<>(block.size());
      for (int i = 0; i < block.size(); i++) {
        Observation observation = block.get(i);
        drafts.add(
            Draft.of(observation, cautiousForPools(observation, pass.curves(i)), explanations[i]));
      }
      drafts.forEach(out);
    }
  }

  /** Capacity follows a pool's upper quantiles, and a late ramp costs more than an early one. */
  private static List<float[]> cautiousForPools(Observation observation, List<float[]> curves) {
    if (observation.reading().series().kind() == Kind.POOL) {
      Features features = observation.features();
      for (int i = 0; i < curves.size(); i++) {
        Outlook outlook = features.outlooks().get(i);
        outlook.coverUsualRise(features.last(), curves.get(i));
        outlook.coverUsualJump(features.last(), curves.get(i));
      }
    }
    return curves;
  }
}
