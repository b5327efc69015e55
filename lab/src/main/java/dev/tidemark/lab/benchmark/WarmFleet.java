package dev.tidemark.lab.benchmark;

import dev.tidemark.job.settings.Settings;
import dev.tidemark.models.forecast.learning.CohortLearner;
import dev.tidemark.models.forecast.network.Model;
import dev.tidemark.models.forecast.network.TrainingExample;
import dev.tidemark.models.pipeline.InMemoryPipeline;
import dev.tidemark.models.pipeline.LearnFunction;
import dev.tidemark.models.series.Sample;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.series.SeriesMetadata;
import dev.tidemark.models.series.synthetic.Archetype;
import dev.tidemark.models.series.synthetic.Workload;
import dev.tidemark.models.storage.IndexedStore;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A cohort of synthetic series that has been through some history, with all the per-sample work of
 * the job.
 */
public final class WarmFleet {
  static final long STEP = 300_000;
  static final long START = Instant.parse("2025-03-03T00:00:00Z").toEpochMilli();

  final CohortLearner cohort = new CohortLearner();
  final IndexedStore<TrainingExample> examples = IndexedStore.inMemory();
  final InMemoryPipeline pipeline =
      new InMemoryPipeline(
          new Settings(Map.of()).pipeline(),
          Model.shipped(),
          () -> new LearnFunction.State(cohort, examples),
          reading -> reading);
  private final List<Workload> workloads;
  long time = START;

  WarmFleet(int series, int steps) {
    List<Archetype> archetypes = List.of(Archetype.values());
    workloads =
        IntStream.range(0, series)
            .mapToObj(i -> new Workload(archetypes.get(i % archetypes.size()), i))
            .toList();
    for (int step = 0; step < steps; step++) {
      advance(next());
    }
  }

  static SeriesKey key(int series) {
    return SeriesKey.entity("host-" + series, "cpu");
  }

  /** The next step's samples. A gap is filled, so that every step is the same amount of work. */
  List<Sample> next() {
    List<Sample> samples =
        IntStream.range(0, workloads.size())
            .mapToObj(
                i -> {
                  double value = workloads.get(i).next(time, STEP);
                  return Sample.of(
                      key(i), time, Double.isNaN(value) ? 1 : value, SeriesMetadata.NONE);
                })
            .toList();
    time += STEP;
    return samples;
  }

  /** Returns how many anomaly records the step has. */
  long advance(List<Sample> samples) {
    return pipeline.advance(samples.get(0).measurement().time(), samples).anomalies().size();
  }
}
