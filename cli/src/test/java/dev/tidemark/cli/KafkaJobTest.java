package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.cli.kafka.TopicAdmin;
import dev.tidemark.cli.local.LocalFlink;
import dev.tidemark.cli.local.LocalJob;
import dev.tidemark.cli.local.LocalKafka;
import dev.tidemark.job.TidemarkJob;
import dev.tidemark.job.graph.Topology;
import dev.tidemark.job.kafka.KafkaInputs;
import dev.tidemark.job.kafka.KafkaOutputs;
import dev.tidemark.job.settings.FlinkOptions;
import dev.tidemark.job.wire.SampleJson;
import dev.tidemark.models.forecast.network.Model;
import dev.tidemark.models.series.Sample;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.series.SeriesMetadata;
import dev.tidemark.operators.records.OutputTopic;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class KafkaJobTest {
  private static final int STEPS = 200;
  private static final List<Sample> SAMPLES = CliRun.fleet(STEPS);
  private static final int HALF = SAMPLES.size() / 2 + 5;
  private static final AtomicInteger UNTIL_FAILURE = new AtomicInteger();

  @TempDir static Path folder;
  private static LocalKafka kafka;
  private static Path backtest;

  /** The backtest's forecasts but for the last two steps, which no later sample closes. */
  private static List<String> closed;

  @BeforeAll
  static void start() throws Exception {
    kafka =
        new LocalKafka(
            Map.of("message.max.bytes", "20000000", "auto.create.topics.enable", "false"));
    backtest = CliRun.backtest(folder, CliRun.rows(SAMPLES));
    closed = closed(OutputTopic.FORECASTS);
  }

  private static List<String> closed(OutputTopic output) throws IOException {
    return CliRun.lines(backtest, output.label()).stream()
        .filter(line -> CliRun.time(line) < CliRun.START + (STEPS - 2) * CliRun.STEP)
        .sorted()
        .toList();
  }

  private static void assertEqualToTheBacktest(KafkaFixture fixture) throws IOException {
    for (OutputTopic output : fixture.settings().outputs()) {
      assertThat(fixture.committed(output)).as(output.label()).isEqualTo(closed(output));
    }
  }

  @AfterAll
  static void stop() throws IOException {
    kafka.close();
  }

  @Test
  void aFailureLosesAndRepeatsNothing() throws Exception {
    try (KafkaFixture fixture = new KafkaFixture(kafka.address(), 2, Map.of());
        LocalFlink flink = new LocalFlink(FlinkOptions.of(fixture.settings()))) {
      // After the calibrator, so that forecasts are in an open transaction when the task dies.
      UNTIL_FAILURE.set(closed.size() * 3 / 4);
      StreamExecutionEnvironment env = flink.environment();
      Topology topology =
          Topology.of(
              fixture.settings(),
              KafkaInputs.add(env, fixture.settings(), false, Map.of()),
              Optional.empty(),
              /* backtest= */ false,
              Model::shipped);
      topology
          .outgoing()
          .filter(
              record -> {
                if (record.output() == OutputTopic.FORECASTS
                    && UNTIL_FAILURE.decrementAndGet() == 0) {
                  throw new IOException("injected");
                }
                return true;
              })
          .sinkTo(KafkaOutputs.sink(fixture.settings()));
      LocalJob job = flink.submit(env);

      fixture.send(SAMPLES.subList(0, HALF), 2);
      fixture.awaitRecords(OutputTopic.FORECASTS, closed.size() / 3);
      fixture.send(SAMPLES.subList(HALF, SAMPLES.size()), 2);
      fixture.awaitRecords(OutputTopic.FORECASTS, closed.size());

      assertThat(job.newFailure())
          .hasValueSatisfying(cause -> assertThat(cause).hasStackTraceContaining("injected"));
      job.stopWithSavepoint(folder, SavepointFormatType.NATIVE);
      fixture.drain();
      assertEqualToTheBacktest(fixture);
    }
  }

  @Test
  void aSavepointResumesAtAnotherParallelismWithTheSameResults() throws Exception {
    try (KafkaFixture fixture = new KafkaFixture(kafka.address(), 3, Map.of("parallelism", "1"))) {
      fixture.send(SAMPLES.subList(0, HALF), 3);
      try (LocalFlink flink = new LocalFlink(FlinkOptions.of(fixture.settings()))) {
        LocalJob job = submit(flink, fixture, false);
        fixture.awaitRecords(OutputTopic.FORECASTS, closed.size() / 3);
        fixture.values.put(
            "flink.execution.state-recovery.path",
            job.stopWithSavepoint(folder, SavepointFormatType.NATIVE).toString());
      }
      fixture.send(SAMPLES.subList(HALF, SAMPLES.size()), 3);
      fixture.values.put("parallelism", "3");
      try (LocalFlink flink = new LocalFlink(FlinkOptions.of(fixture.settings()))) {
        LocalJob job = submit(flink, fixture, false);
        fixture.awaitRecords(OutputTopic.FORECASTS, closed.size());
        job.stopWithSavepoint(folder, SavepointFormatType.NATIVE);
      }
      fixture.drain();
      assertEqualToTheBacktest(fixture);
    }
  }

  @Test
  void aPartitionThatIsAWeekAheadWaitsAndARestartChangesNothing() throws Exception {
    List<Sample> month =
        CliRun.fleet(30 * 48).stream()
            .filter(sample -> sample.series().name().startsWith("web"))
            .toList();
    long week = CliRun.START + 7 * 48 * CliRun.STEP;
    // The second host starts a week later, so its partition is a week ahead from the first record.
    List<Sample> behind =
        month.stream().filter(sample -> sample.series().name().equals("web-1")).toList();
    List<Sample> ahead =
        month.stream()
            .filter(
                sample ->
                    sample.series().name().equals("web-2") && sample.measurement().time() >= week)
            .toList();
    List<String> expected =
        CliRun.lines(
                CliRun.backtest(
                    folder, CliRun.rows(Stream.concat(behind.stream(), ahead.stream()).toList())),
                "forecasts")
            .stream()
            .filter(line -> CliRun.time(line) < CliRun.START + (30 * 48 - 2) * CliRun.STEP)
            .sorted()
            .toList();
    try (KafkaFixture fixture =
        new KafkaFixture(kafka.address(), 2, Map.of("kafka.max.poll.records", "20"))) {
      fixture.send(ahead.subList(0, 20), index -> 1);
      fixture.send(behind.subList(0, 200), 1);
      try (LocalFlink flink = new LocalFlink(FlinkOptions.of(fixture.settings()))) {
        LocalJob job = submit(flink, fixture, false);
        fixture.awaitRecords(OutputTopic.FORECASTS, 300);
        // Flink pauses a partition only once it has seen its time, a moment after the start.
        Thread.sleep(1000);
        fixture.send(ahead.subList(20, ahead.size()), index -> 1);
        fixture.send(behind.subList(200, 300), 1);
        fixture.awaitRecords(OutputTopic.FORECASTS, 500);
        fixture.values.put(
            "flink.execution.state-recovery.path",
            job.stopWithSavepoint(folder, SavepointFormatType.NATIVE).toString());
        assertThat(job.await().get("samples"))
            .as("samples taken in while the first partition lags")
            .isLessThan(500);
      }
      fixture.send(behind.subList(300, behind.size()), 1);
      try (LocalFlink flink = new LocalFlink(FlinkOptions.of(fixture.settings()))) {
        submit(flink, fixture, false);
        fixture.awaitRecords(OutputTopic.FORECASTS, expected.size());
      }
      assertThat(fixture.committed(OutputTopic.FORECASTS)).isEqualTo(expected);
    }
  }

  @Test
  void hostileRecordsAreRejectedWithTheirPlaceAndChangeNothing() throws Exception {
    byte[] noise = new byte[300];
    new Random(1).nextBytes(noise);
    List<byte[]> hostile =
        Arrays.asList(
            null,
            new byte[0],
            "{".getBytes(UTF_8),
            noise,
            new byte[10_000_000],
            ("{\"a\":".repeat(10_000) + "1" + "}".repeat(10_000)).getBytes(UTF_8),
            stray(Instant.parse("2038-01-19T03:14:07Z")),
            stray(Instant.EPOCH));
    List<String> codes =
        List.of(
            "empty",
            "empty",
            "malformed",
            "malformed",
            "too-large",
            "too-large",
            "time-out-of-range",
            "time-out-of-range");
    try (KafkaFixture fixture =
            new KafkaFixture(kafka.address(), 2, Map.of("flink.restart-strategy.type", "none"));
        LocalFlink flink = new LocalFlink(FlinkOptions.of(fixture.settings()))) {
      fixture.send(SAMPLES.subList(0, HALF), 2);
      Map<Long, String> expected = new HashMap<>();
      for (int i = 0; i < hostile.size(); i++) {
        expected.put(fixture.send(1, hostile.get(i)), codes.get(i));
      }
      // Believable, so not rejected; but it must not make the rest late. Both partitions get one.
      fixture.send(0, stray(Instant.parse("2025-12-01T00:00:00Z")));
      fixture.send(1, stray(Instant.parse("2025-12-01T00:00:00Z")));
      fixture.send(SAMPLES.subList(HALF, SAMPLES.size()), 2);

      submit(flink, fixture, true).await();

      fixture.drain();
      List<JsonNode> rejected =
          fixture.committed(OutputTopic.REJECTED).stream().map(CliRun::parse).toList();
      assertThat(
              rejected.stream()
                  .collect(
                      Collectors.toMap(
                          record -> record.at("/source/offset").asLong(),
                          record -> record.get("code").asText())))
          .isEqualTo(expected);
      assertThat(rejected)
          .allSatisfy(
              record -> {
                assertThat(record.at("/source/topic").asText()).isEqualTo(fixture.input);
                assertThat(record.at("/source/partition").asInt()).isEqualTo(1);
                assertThat(record.get("input").asText()).hasSizeLessThan(502);
              });
      assertThat(
              fixture.committed(OutputTopic.FORECASTS).stream()
                  .filter(line -> !line.contains("stray"))
                  .toList())
          .isEqualTo(CliRun.lines(backtest, "forecasts").stream().sorted().toList());
    }
  }

  @Test
  void outputFlowsPastEmptyPartitionsAndAStragglerIsLate() throws Exception {
    try (KafkaFixture fixture =
            new KafkaFixture(
                kafka.address(), 3, Map.of("idleness", "2s", "delivery", "at-least-once"));
        LocalFlink flink = new LocalFlink(FlinkOptions.of(fixture.settings()))) {
      fixture.send(SAMPLES, 1);
      submit(flink, fixture, false);
      fixture.awaitRecords(OutputTopic.FORECASTS, closed.size());

      long offset = fixture.send(2, SampleJson.write(SAMPLES.get(HALF)));
      fixture.awaitRecords(OutputTopic.REJECTED, 1);

      JsonNode late = CliRun.parse(fixture.committed(OutputTopic.REJECTED).get(0));
      assertThat(late.get("code").asText()).isEqualTo("late");
      assertThat(late.get("source"))
          .isEqualTo(
              CliRun.parse(
                  "{\"topic\":\"%s\",\"partition\":2,\"offset\":%d}"
                      .formatted(fixture.input, offset)));
      assertThat(fixture.committed(OutputTopic.FORECASTS)).isEqualTo(closed);
    }
  }

  @Test
  void aSilentMarketStallsNothingAndTheMetricsCloseAQuietQueuesWindows() throws Exception {
    Map<String, String> inputs =
        Map.of(
            "inputs.jobs.topic",
            "jobs",
            "inputs.jobs.format",
            "jobs",
            "inputs.market.topic",
            "market",
            "inputs.market.format",
            "market",
            "idleness",
            "3s");
    try (KafkaFixture fixture = new KafkaFixture(kafka.address(), 1, inputs);
        TopicAdmin topics = new TopicAdmin(fixture.settings());
        LocalFlink flink = new LocalFlink(FlinkOptions.of(fixture.settings()))) {
      topics.create("jobs", 1);
      topics.create("market", 3);
      assertThat(
              CliRun.of(
                      "replay",
                      "--jobs",
                      BatchTest.csv(folder, BatchTest.jobs(40)),
                      "--set",
                      "kafka.bootstrap.servers=" + kafka.address(),
                      "--set",
                      "inputs.jobs.topic=jobs",
                      "--set",
                      "inputs.jobs.format=jobs")
                  .status())
          .isZero();
      fixture.send(SAMPLES.subList(0, HALF), 1);
      submit(flink, fixture, false);
      fixture.awaitRecords(OutputTopic.ALLOCATIONS, 30);
      // Until the queue's topic counts as idle, it holds time back; new samples then move it.
      fixture.send(SAMPLES.subList(HALF, SAMPLES.size()), 1);
      fixture.awaitRecords(OutputTopic.ALLOCATIONS, 2 * (STEPS - 2));
      assertThat(fixture.committed(OutputTopic.REJECTED)).isEmpty();
    }
  }

  @Test
  void runAndReplaySayWhichTopicIsMissing() throws IOException {
    String servers = "kafka.bootstrap.servers=" + kafka.address();
    try (KafkaFixture fixture = new KafkaFixture(kafka.address(), 1, Map.of())) {
      assertThat(
              List.of(
                  CliRun.of("run", "--set", servers),
                  CliRun.of("replay", CliRun.csv(folder, CliRun.rows(SAMPLES)), "--set", servers)))
          .allSatisfy(
              run -> {
                assertThat(run.status()).isEqualTo(2);
                assertThat(run.err()).contains("has no topic tidemark.metrics");
              });
      assertThat(
              CliRun.of("run", "--set", servers, "--set", "inputs.a.topic=" + fixture.input).err())
          .contains("has no topic tidemark.forecasts");
    }
  }

  private static byte[] stray(Instant time) {
    return SampleJson.write(
        Sample.of(SeriesKey.entity("stray", "cpu"), time.toEpochMilli(), 1, SeriesMetadata.NONE));
  }

  private static LocalJob submit(LocalFlink flink, KafkaFixture fixture, boolean bounded)
      throws Exception {
    StreamExecutionEnvironment env = flink.environment();
    TidemarkJob.betweenTopics(
        env, fixture.settings(), bounded, Map.of(), TidemarkJob.catalogue(fixture.settings()));
    return flink.submit(env);
  }
}
