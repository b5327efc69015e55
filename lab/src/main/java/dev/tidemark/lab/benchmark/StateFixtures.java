package dev.tidemark.lab.benchmark;

import dev.tidemark.models.anomaly.Watch;
import dev.tidemark.models.calibration.Calibrator;
import dev.tidemark.models.features.History;
import dev.tidemark.models.features.SeriesMemory;
import dev.tidemark.models.learning.Cohort;
import dev.tidemark.models.network.Adam;
import dev.tidemark.models.network.Example;
import dev.tidemark.models.series.Resampler;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.storage.Lists;
import dev.tidemark.models.storage.Shelf;
import dev.tidemark.operators.anomaly.WatchOperator;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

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
      Shelf<History.Chunk> chunks,
      long chunkBytes,
      byte[] calibrator,
      byte[] watch) {}

  private Template template(int series) {
    SeriesKey key = WarmFleet.key(series);
    SeriesMemory memory = warmed.pipeline.stateOf(key, SeriesMemory.class);
    Shelf<History.Chunk> chunks = Shelf.inMemory();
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
        bytes(memory, SeriesMemory::write),
        chunks,
        chunkBytes,
        bytes(warmed.pipeline.stateOf(key, Calibrator.class), Calibrator::write),
        bytes(
            new WatchOperator.Armed(warmed.pipeline.stateOf(key, Watch.class)),
            WatchOperator.Armed::write));
  }

  Template of(int series) {
    return templates.get(series % SERIES);
  }

  /** The values of all state that is keyed by series, without RocksDB's keys. */
  public double bytesPerSeries() {
    return templates.stream()
        .mapToLong(
            own ->
                own.resampler.length
                    + own.memory.length
                    + own.chunkBytes
                    + own.calibrator.length
                    + own.watch.length)
        .average()
        .orElseThrow();
  }

  /** Its network, and its examples, of which it has as many as it ever keeps. */
  public long bytesPerCohort() {
    return bytesPerCohort;
  }

  private long measureCohort() {
    return bytes(warmed.cohort, Cohort::write).length
        + warmed.cohort.parts().values().stream()
            .mapToLong(part -> bytes(part, Adam::write).length)
            .sum()
        + LongStream.range(0, MOST_EXAMPLES)
            .mapToObj(warmed.examples::get)
            .filter(Objects::nonNull)
            .mapToLong(example -> bytes(example, Example::write).length)
            .sum();
  }

  private static <T> byte[] bytes(T value, Lists.Encoding<T> encoding) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      encoding.write(value, new DataOutputStream(bytes));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}
