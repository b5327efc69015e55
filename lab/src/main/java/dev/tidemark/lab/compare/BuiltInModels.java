package dev.tidemark.lab.compare;

import static java.util.Objects.requireNonNull;

import dev.tidemark.models.forecast.features.Anchors;
import dev.tidemark.models.forecast.features.HorizonFeatures;
import dev.tidemark.models.forecast.learning.CohortLearner;
import dev.tidemark.models.forecast.network.Model;
import dev.tidemark.models.forecast.network.TrainingExample;
import dev.tidemark.models.numeric.QuantileGrid;
import dev.tidemark.models.pipeline.InMemoryPipeline;
import dev.tidemark.models.pipeline.LearnFunction;
import dev.tidemark.models.pipeline.PipelineConfig;
import dev.tidemark.models.series.Reading;
import dev.tidemark.models.series.Sample;
import dev.tidemark.models.storage.IndexedStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The default model and the naive forecast, as benchmark models. */
public final class BuiltInModels {
  private BuiltInModels() {}

  public static List<BenchmarkModel.QuantileForecast> naive(Split split) {
    return split.test().stream()
        .map(
            target ->
                guess(
                    split,
                    target
                        .atHorizon()
                        .unscale(
                            target.features().last(),
                            target.atHorizon().anchors(),
                            HorizonFeatures.curveStart(Anchors.NAIVE))))
        .toList();
  }

  /** It runs as in the job, but its network stops learning at the cut, like the others'. */
  public static List<BenchmarkModel.QuantileForecast> tidemark(Split split) {
    CohortLearner cohort = new CohortLearner();
    IndexedStore<TrainingExample> examples = IndexedStore.inMemory();
    PipelineConfig config = split.settings().pipeline();
    InMemoryPipeline pipeline =
        new InMemoryPipeline(
            config.withHorizons(List.of(config.step().multipliedBy(split.test().get(0).horizon()))),
            Model.shipped(),
            () -> new LearnFunction.State(cohort, examples),
            reading -> reading);
    Map<List<Object>, float[]> curves = new HashMap<>();
    split.test().forEach(target -> curves.put(key(target.reading()), new float[0]));
    for (List<Sample> step : split.steps()) {
      if (step.get(0).measurement().time() >= split.cut()) {
        cohort.stopLearning();
      }
      pipeline
          .forecast(step)
          .forEach(
              forecast ->
                  curves.replace(key(forecast.reading()), forecast.horizons().get(0).curve()));
    }
    return split.test().stream()
        .map(target -> guess(split, requireNonNull(curves.get(key(target.reading())))))
        .toList();
  }

  private static List<Object> key(Reading reading) {
    return List.of(reading.series(), reading.time());
  }

  private static BenchmarkModel.QuantileForecast guess(Split split, float[] curve) {
    return new BenchmarkModel.QuantileForecast(
        curve[QuantileGrid.P50],
        split.levels().stream()
            .mapToDouble(level -> QuantileGrid.at(curve, QuantileGrid.probit(level)))
            .toArray());
  }
}
