package dev.tidemark.lab.ablation;

import dev.tidemark.cli.files.SampleTable;
import dev.tidemark.job.settings.Keys;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.models.calibration.Forecast;
import dev.tidemark.models.learning.Cohort;
import dev.tidemark.models.network.Model;
import dev.tidemark.models.pipeline.LearnFunction;
import dev.tidemark.models.scoring.Referee;
import dev.tidemark.models.scoring.Score;
import dev.tidemark.models.series.Sample;
import dev.tidemark.models.simulation.InMemoryPipeline;
import dev.tidemark.models.storage.Shelf;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The learner, whole or with a part switched off. */
public enum Ablation {
  WHOLE("as shipped", Cohort.Learning.WHOLE),
  NO_CONTEXT("no context sub-networks", Cohort.Learning.SHARED),
  NO_LEARNING("the prior alone", Cohort.Learning.NONE),
  LONE("each series alone", Cohort.Learning.WHOLE);

  private final String label;
  private final Cohort.Learning learning;

  Ablation(String label, Cohort.Learning learning) {
    this.label = label;
    this.learning = learning;
  }

  public String label() {
    return label;
  }

  /** The score over all horizons, and then each horizon's. */
  public List<Score> run(SampleTable table, Settings settings, Model model, Runnable onSample) {
    Duration step = settings.get(Keys.STEP);
    List<Duration> horizons = settings.horizons();

    List<Score> scores =
        Stream.generate(() -> new Score(settings.get(Keys.QUANTILES)))
            .limit(1 + horizons.size())
            .toList();

    Referee referee = new Referee();
    Map<String, InMemoryPipeline> cohorts = new HashMap<>();
    for (int next = 0; next < table.size(); ) {
      int end = table.countBefore((table.time(next) / step.toMillis() + 1) * step.toMillis());
      Map<String, List<Sample>> byCohort = new TreeMap<>();
      for (; next < end; next++) {
        Sample sample = table.sample(next);
        String cohort =
            this == LONE ? sample.series().id() : sample.series().cohort(settings.get(Keys.SHARDS));
        byCohort.computeIfAbsent(cohort, unused -> new ArrayList<>()).add(sample);
        onSample.run();
      }
      byCohort.forEach(
          (cohort, samples) -> {
            InMemoryPipeline pipeline =
                cohorts.computeIfAbsent(
                    cohort,
                    unused ->
                        new InMemoryPipeline(
                            settings.pipeline().withHorizons(horizons),
                            model,
                            () -> new LearnFunction.State(new Cohort(learning), Shelf.inMemory()),
                            reading -> reading));
            for (Forecast forecast : pipeline.forecast(samples)) {
              referee.accept(
                  forecast,
                  verdict -> {
                    scores.get(0).add(verdict);
                    scores.get(1 + horizons.indexOf(verdict.horizon())).add(verdict);
                  });
            }
          });
    }
    return scores;
  }
}
