package dev.tidemark.lab.benchmark;

import dev.tidemark.models.anomaly.SeriesMonitor;
import dev.tidemark.models.forecast.calibration.Calibrator;
import dev.tidemark.models.forecast.features.History;
import dev.tidemark.models.forecast.features.SeriesFeatureState;
import dev.tidemark.models.forecast.learning.CohortLearner;
import dev.tidemark.models.forecast.network.AdamState;
import dev.tidemark.models.forecast.network.TrainingExample;
import dev.tidemark.models.series.Resampler;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.storage.Codecs;
import dev.tidemark.models.storage.IndexedStore;
import dev.tidemark.operators.state.MonitorState;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.commons.io.function.Uncheck;

/** The stored state of a few series after four weeks, as the job would write it. */
public final class StateFixtures {
  static final int SERIES = 20;
  private static final int STEPS = 28 * 288;
  private static final long MOST_EXAMPLES = 8L * STEPS;

  final WarmFleet warmed = new WarmFleet(SERIES, STEPS);
  private final List<Template> templates =
      IntStream.range(0, SERIES).mapToObj(this::template).toList();

  private final long bytesPerCohort = measureCohort();

  public StateFixtures() {
    // They would count as the heap of the job that is measured.
    LongStream.range(0, MOST_EXAMPLES).forEach(warmed.examples::remove);
  }

  record Template(
      byte[] resampler,
      byte[] memory,
      IndexedStore<History.Chunk> chunks,
      long chunkBytes,
      byte[] calibrator,
      byte[] watch) {}

  private Template template(int series) {
    SeriesKey key = WarmFleet.key(series);
    SeriesFeatureState memory = warmed.pipeline.stateOf(key, SeriesFeatureState.class);
    IndexedStore<History.Chunk> chunks = IndexedStore.inMemory();
    memory.history().save(chunks);
    long newest = warmed.time / WarmFleet.STEP / 256;
    long chunkBytes =
        LongStream.rangeClosed(newest - 20, newest)
            .mapToObj(chunks::get)
            .filter(Objects::nonNull)
            .mapToLong(chunk -> bytes(chunk, History.Chunk::write).length)
            .sum();
    return new Template(
        bytes(warmed.pipeline.stateOf(key, Resampler.class), Resampler::write),
        bytes(memory, SeriesFeatureState::write),
        chunks,
        chunkBytes,
        bytes(warmed.pipeline.stateOf(key, Calibrator.class), Calibrator::write),
        bytes(
            new MonitorState(warmed.pipeline.stateOf(key, SeriesMonitor.class)),
            MonitorState::write));
  }

  Template of(int series) {
    return templates.get(series % SERIES);
  }

  /** The values of all state that is keyed by series, without RocksDB's keys. */
  public double bytesPerSeries() {
    return templates.stream()
        .mapToLong(
            stored ->
                stored.resampler.length
                    + stored.memory.length
                    + stored.chunkBytes
                    + stored.calibrator.length
                    + stored.watch.length)
        .average()
        .orElseThrow();
  }

  /** Its network, and its examples, of which it has as many as it ever keeps. */
  public long bytesPerCohort() {
    return bytesPerCohort;
  }

  private long measureCohort() {
    return bytes(warmed.cohort, CohortLearner::write).length
        + warmed.cohort.parts().values().stream()
            .mapToLong(part -> bytes(part, AdamState::write).length)
            .sum()
        + LongStream.range(0, MOST_EXAMPLES)
            .mapToObj(warmed.examples::get)
            .filter(Objects::nonNull)
            .mapToLong(example -> bytes(example, TrainingExample::write).length)
            .sum();
  }

  private static <T> byte[] bytes(T value, Codecs.Encoding<T> encoding) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Uncheck.run(() -> encoding.write(value, new DataOutputStream(bytes)));
    return bytes.toByteArray();
  }
}
