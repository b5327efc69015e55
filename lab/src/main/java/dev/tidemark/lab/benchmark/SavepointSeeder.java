package dev.tidemark.lab.benchmark;

import static java.util.Objects.requireNonNull;

import dev.tidemark.cli.local.LocalFlink;
import dev.tidemark.cli.local.LocalJob;
import dev.tidemark.job.kafka.KafkaInputs;
import dev.tidemark.job.settings.FlinkOptions;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.models.forecast.calibration.Calibrator;
import dev.tidemark.models.forecast.features.History;
import dev.tidemark.models.forecast.features.SeriesFeatureState;
import dev.tidemark.models.series.Resampler;
import dev.tidemark.models.series.SeriesTtl;
import dev.tidemark.models.storage.Codecs;
import dev.tidemark.operators.forecast.FeatureOperator;
import dev.tidemark.operators.state.CacheEntry;
import dev.tidemark.operators.state.CachedStateOperator;
import dev.tidemark.operators.state.Format;
import dev.tidemark.operators.state.Formats;
import dev.tidemark.operators.state.HeapBudget;
import dev.tidemark.operators.state.MonitorState;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.io.function.Uncheck;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.function.SerializableFunction;
import org.apache.flink.util.function.SerializableSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes a savepoint in which many series have a template's history. Streaming that history in would
 * take hours.
 */
final class SavepointSeeder {
  /** The job runs in this process, and the templates are too large to ship with it. */
  private static final AtomicReference<@Nullable StateFixtures> TEMPLATES = new AtomicReference<>();

  private static final AtomicLong SEEDED = new AtomicLong();

  /** The template of the series that a task is seeding. */
  private static final ThreadLocal<StateFixtures.Template> SEEDING = new ThreadLocal<>();

  private SavepointSeeder() {}

  static Path savepoint(StateFixtures templates, int series, Settings settings, Path folder)
      throws Exception {
    TEMPLATES.set(templates);
    SEEDED.set(0);
    try (LocalFlink flink = new LocalFlink(FlinkOptions.of(settings))) {
      StreamExecutionEnvironment env = flink.environment();
      KeyedStream<Long, String> numbers =
          env.fromSource(
                  new DataGeneratorSource<>(number -> number, Long.MAX_VALUE, Types.LONG),
                  WatermarkStrategy.noWatermarks(),
                  "Numbers")
              .uid(KafkaInputs.UID + "numbers")
              .setParallelism(1)
              .filter(number -> number < series)
              .setParallelism(1)
              .keyBy(number -> WarmFleet.key(number.intValue()).id(), Types.STRING);
      numbers
          .transform(
              "Seed",
              Types.LONG,
              new Seed<>(
                  Formats.RESAMPLER, () -> Resampler::read, StateFixtures.Template::resampler))
          .uid("resample");
      numbers
          .transform(
              "Seed",
              Types.LONG,
              new Seed<>(
                  Formats.SERIES, () -> SeriesFeatureState::read, StateFixtures.Template::memory))
          .uid("features");
      numbers
          .transform(
              "Seed",
              Types.LONG,
              new Seed<>(
                  Formats.CALIBRATOR, () -> Calibrator::read, StateFixtures.Template::calibrator))
          .uid("calibrate");
      numbers
          .transform(
              "Seed",
              Types.LONG,
              new Seed<>(Formats.WATCH, () -> MonitorState::read, StateFixtures.Template::watch))
          .uid("watch");
      LocalJob job = flink.submit(env);
      while (SEEDED.get() < 4L * series && !job.isDone()) {
        Thread.sleep(100);
      }
      return job.stopWithSavepoint(folder, SavepointFormatType.NATIVE);
    }
  }

  private static final class Seed<M> extends CachedStateOperator<Long, Long, M> {

    Seed(
        Format<CacheEntry<M>> format,
        SerializableSupplier<Codecs.Decoding<M>> decoding,
        SerializableFunction<StateFixtures.Template, byte[]> bytes) {
      super(
          format,
          () ->
              Uncheck.get(
                  () ->
                      decoding
                          .get()
                          .read(
                              new DataInputStream(
                                  new ByteArrayInputStream(bytes.apply(SEEDING.get()))))),
          HeapBudget.forKeys(0));
    }

    @Override
    public void processElement(StreamRecord<Long> number) throws Exception {
      SEEDING.set(requireNonNull(TEMPLATES.get()).of(number.getValue().intValue()));
      long now = requireNonNull(TEMPLATES.get()).warmed.time;
      update(now, memory -> SeriesTtl.longest(now, WarmFleet.STEP));
      SEEDED.incrementAndGet();
    }

    @Override
    protected void saveParts(M memory) throws Exception {
      if (memory instanceof SeriesFeatureState) {
        MapState<Long, History.Chunk> stored = getPartitionedState(FeatureOperator.history());
        long newest = requireNonNull(TEMPLATES.get()).warmed.time / WarmFleet.STEP / 256;
        for (long number = newest - 20; number <= newest; number++) {
          History.Chunk chunk = SEEDING.get().chunks().get(number);
          if (chunk != null) {
            stored.put(number, chunk);
          }
        }
      }
    }
  }
}
