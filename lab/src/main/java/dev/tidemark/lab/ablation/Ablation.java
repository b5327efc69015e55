package dev.tidemark.lab.ablation;

import dev.tidemark.cli.inputs.files.SampleTable;
import dev.tidemark.job.settings.Options;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.models.forecast.learning.CohortLearner;
import dev.tidemark.models.forecast.network.Model;
import dev.tidemark.models.forecast.scoring.AccuracyMetrics;
import dev.tidemark.models.forecast.scoring.ForecastActualJoiner;
import dev.tidemark.models.pipeline.InMemoryPipeline;
import dev.tidemark.models.pipeline.LearnFunction;
import dev.tidemark.models.pipeline.PipelineConfig;
import dev.tidemark.models.storage.IndexedStore;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The learner, whole or with a part switched off. */
public enum Ablation {
  WHOLE("as shipped", CohortLearner.Learning.WHOLE),
  NO_CONTEXT("no context sub-networks", CohortLearner.Learning.SHARED),
  NO_LEARNING("the prior alone", CohortLearner.Learning.NONE),
  LONE("each series alone", CohortLearner.Learning.WHOLE);

  private final String label;
  private final CohortLearner.Learning learning;

  Ablation(String label, CohortLearner.Learning learning) {
    this.label = label;
    this.learning = learning;
  }

  public String label() {
    return label;
  }

  /** The score over all horizons, and then each horizon's. */
  public List<AccuracyMetrics> run(
      SampleTable table, Settings settings, Model model, Runnable onSample) {
    List<Duration> horizons = settings.horizons();
    List<AccuracyMetrics> scores =
        Stream.generate(() -> new AccuracyMetrics(settings.get(Options.QUANTILES)))
            .limit(1 + horizons.size())
            .toList();
    ForecastActualJoiner joiner = new ForecastActualJoiner();
    PipelineConfig config = settings.pipeline().withHorizons(horizons);
    Supplier<LearnFunction.State> learners =
        () -> new LearnFunction.State(new CohortLearner(learning), IndexedStore.inMemory());
    Map<String, InMemoryPipeline> pipelines = new HashMap<>();
    table
        .steps(config.step())
        .flatMap(
            step ->
                step.stream()
                    .collect(
                        Collectors.groupingBy(sample -> this == LONE ? sample.series().id() : ""))
                    .entrySet()
                    .stream())
        .flatMap(
            group ->
                pipelines
                    .computeIfAbsent(
                        group.getKey(),
                        unused -> new InMemoryPipeline(config, model, learners, reading -> reading))
                    .forecast(group.getValue())
                    .stream())
        .forEach(
            forecast -> {
              onSample.run();
              joiner.accept(
                  forecast,
                  scored -> {
                    scores.get(0).add(scored);
                    scores.get(1 + horizons.indexOf(scored.horizon())).add(scored);
                  });
            });
    return scores;
  }
}
