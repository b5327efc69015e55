package dev.tidemark.lab.benchmark;

import dev.tidemark.cli.local.LocalFlink;
import dev.tidemark.cli.local.LocalJob;
import dev.tidemark.cli.terminal.CommandFailure;
import dev.tidemark.job.TidemarkJob;
import dev.tidemark.job.graph.Topology;
import dev.tidemark.job.kafka.KafkaInputs;
import dev.tidemark.job.kafka.KafkaOutputs;
import dev.tidemark.job.settings.FlinkOptions;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.models.forecast.network.Model;
import dev.tidemark.models.series.SeriesKind;
import dev.tidemark.operators.records.InputRecord;
import dev.tidemark.operators.records.OutputRecord;
import dev.tidemark.operators.records.OutputTopic;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.apache.flink.runtime.checkpoint.AbstractCheckpointStats;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * A job from Kafka to Kafka that counts its samples and its entities' forecasts. One runs at a
 * time.
 */
final class CountedJob implements AutoCloseable {
  private static final AtomicLong SAMPLES = new AtomicLong();
  private static final AtomicLong FORECASTS = new AtomicLong();
  private static final AtomicLong BYTES = new AtomicLong();

  private final LocalFlink flink;
  private final LocalJob job;

  private CountedJob(
      Settings settings, Function<DataStream<InputRecord>, DataStream<OutputRecord>> graph)
      throws Exception {
    SAMPLES.set(0);
    FORECASTS.set(0);
    BYTES.set(0);
    flink = new LocalFlink(FlinkOptions.of(settings));
    StreamExecutionEnvironment env = flink.environment();
    TidemarkJob.ensureCheckpoints(env);
    DataStream<InputRecord> input =
        KafkaInputs.add(env, settings, false, Map.of()).values().iterator().next();
    graph
        .apply(input.filter(inputRecord -> SAMPLES.incrementAndGet() > 0))
        .filter(CountedJob::count)
        .sinkTo(KafkaOutputs.sink(settings));
    job = flink.submit(env);
  }

  static CountedJob tidemark(Settings given, Path savepoint) throws Exception {
    Settings settings =
        given
            .withDefault("flink.execution.state-recovery.path", savepoint.toString())
            .withDefault("flink.execution.state-recovery.ignore-unclaimed-state", "true");
    return new CountedJob(
        settings,
        input ->
            Topology.of(
                    settings,
                    Map.of(settings.inputs().get(0), input),
                    Optional.empty(),
                    /* backtest= */ false,
                    Model::shipped)
                .outgoing());
  }

  static CountedJob passThrough(Settings given, int recordBytes) throws Exception {
    return new CountedJob(
        given.withDefault("name", "pass-through"), input -> PassThrough.of(input, recordBytes));
  }

  private static boolean count(OutputRecord record) {
    if (record.output() == OutputTopic.FORECASTS
        && record.key().startsWith(SeriesKind.ENTITY.label())) {
      FORECASTS.incrementAndGet();
      BYTES.addAndGet(record.json().length);
    }
    return true;
  }

  long forecasts() {
    return FORECASTS.get();
  }

  int meanRecordBytes() {
    return (int) (BYTES.get() / FORECASTS.get());
  }

  /** Waits until there have been so many of each. */
  void await(long samples, long forecasts) throws InterruptedException {
    for (int turn = 1; SAMPLES.get() < samples || FORECASTS.get() < forecasts; turn++) {
      Thread.sleep(5);
      Optional<String> failure =
          turn % 400 == 0 ? job.newFailure().map(CommandFailure::rootOf) : Optional.empty();
      if (failure.isPresent() || job.isDone()) {
        throw new CommandFailure(
            "The benchmark's job failed: " + failure.orElseGet(this::causeOfEnd));
      }
    }
  }

  private String causeOfEnd() {
    try {
      job.await();
      return "it ended early";
    } catch (Exception e) {
      return CommandFailure.rootOf(e);
    }
  }

  AbstractCheckpointStats checkpoint() {
    return job.checkpoint();
  }

  @Override
  public void close() throws IOException {
    flink.close();
  }
}
