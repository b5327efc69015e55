package dev.tidemark.lab.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tidemark.cli.kafka.KafkaClients;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.job.wire.SampleJson;
import dev.tidemark.models.series.Measurement;
import dev.tidemark.models.series.MemberStatus;
import dev.tidemark.models.series.Sample;
import dev.tidemark.models.series.SeriesMetadata;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.flink.runtime.checkpoint.AbstractCheckpointStats;
import org.apache.flink.util.function.FunctionWithException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * A job that gets one step at a time and checkpoints after each, with its series in pools and
 * several points in a step. Each step waits in the topic as an open transaction, so sending it
 * isn't timed.
 */
public final class LiveSteps {
  private static final int POINTS_PER_STEP = 5;
  private static final int POOL_SIZE = 50;

  /** The first step closes while the second is read, once the job trusts the clock. */
  private static final int LEAD_IN = 2;

  private final SeededFleet fleet;
  private final List<IntFunction<Measurement>> steps;

  public LiveSteps(SeededFleet fleet, int steps) {
    this.fleet = fleet;
    this.steps = fleet.nextSteps(LEAD_IN + steps);
  }

  public RunFigures tidemark() throws Exception {
    return run("live", settings -> CountedJob.tidemark(settings, fleet.savepoint), 1);
  }

  public RunFigures passThrough(int recordBytes) throws Exception {
    return run("live-pass-through", settings -> CountedJob.passThrough(settings, recordBytes), 0);
  }

  /** The first half of the steps isn't timed. A job's forecasts may lag its input by some steps. */
  private RunFigures run(
      String topic, FunctionWithException<Settings, CountedJob, Exception> start, int lag)
      throws Exception {
    Settings settings = SeededFleet.checkpointedOnDemand(fleet.withInput(topic));
    List<KafkaProducer<byte[], byte[]>> transactions = new ArrayList<>();
    for (IntFunction<Measurement> step : steps) {
      transactions.add(send(topic, topic + "-" + transactions.size(), step));
    }
    long samplesPerStep = (long) POINTS_PER_STEP * fleet.series;
    int timed = (steps.size() - LEAD_IN) / 2;
    long timedFrom = 0;
    AbstractCheckpointStats checkpoint = null;
    try (CountedJob job = start.apply(settings)) {
      for (int sent = 1; sent <= steps.size(); sent++) {
        transactions.get(sent - 1).commitTransaction();
        if (sent > LEAD_IN) {
          job.await(sent * samplesPerStep, (long) (sent - lag) * fleet.series);
          checkpoint = job.checkpoint();
        }
        timedFrom = sent == steps.size() - timed ? System.nanoTime() : timedFrom;
      }
      return RunFigures.of(
          samplesPerStep,
          (System.nanoTime() - timedFrom) / 1e9 / timed,
          job,
          requireNonNull(checkpoint));
    } finally {
      transactions.forEach(producer -> producer.close(Duration.ZERO));
    }
  }

  /** Returns the producer, with its transaction open. */
  @SuppressWarnings("FutureReturnValueIgnored") // The commit throws what any send failed with.
  private KafkaProducer<byte[], byte[]> send(
      String topic, String transaction, IntFunction<Measurement> step) {
    KafkaProducer<byte[], byte[]> producer =
        KafkaClients.producer(
            fleet.settings,
            Map.of(
                ProducerConfig.TRANSACTIONAL_ID_CONFIG,
                transaction,
                ProducerConfig.TRANSACTION_TIMEOUT_CONFIG,
                Integer.MAX_VALUE,
                ProducerConfig.BUFFER_MEMORY_CONFIG,
                2 << 20));
    producer.initTransactions();
    producer.beginTransaction();
    for (int point = 0; point < POINTS_PER_STEP; point++) {
      for (int i = 0; i < fleet.series; i++) {
        Sample sample =
            Sample.of(
                WarmFleet.key(i),
                step.apply(i).time() + point * WarmFleet.STEP / POINTS_PER_STEP,
                step.apply(i).value() * (1 + 0.01 * (point - (POINTS_PER_STEP - 1) / 2.0)),
                new SeriesMetadata(100, "pool-" + i / POOL_SIZE, Map.of(), MemberStatus.UNKNOWN));
        producer.send(
            new ProducerRecord<>(
                topic, sample.series().id().getBytes(UTF_8), SampleJson.write(sample)));
      }
    }
    producer.flush();
    return producer;
  }
}
