package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.cli.kafka.TopicAdmin;
import dev.tidemark.cli.local.LocalFlink;
import dev.tidemark.cli.local.LocalJob;
import dev.tidemark.cli.local.LocalKafka;
import dev.tidemark.cli.local.Savepoints;
import dev.tidemark.job.TidemarkJob;
import dev.tidemark.job.settings.CalendarOptions;
import dev.tidemark.job.settings.FlinkOptions;
import dev.tidemark.job.wire.SampleJson;
import dev.tidemark.models.series.MemberStatus;
import dev.tidemark.models.series.Sample;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.series.SeriesMetadata;
import dev.tidemark.operators.records.OutputTopic;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(200)
@Tag("slow")
class CalendarCommandTest {
  private static final String TOPIC = "tidemark.in.calendar";

  @TempDir Path folder;
  private KafkaFixture fixture;
  private int step;

  private CliRun calendar(Object... arguments) {
    return CliRun.of(
        Stream.of(
                List.of("calendar"),
                List.of(arguments),
                List.of(
                    "--set",
                    "kafka.bootstrap.servers=" + fixture.values.get("kafka.bootstrap.servers")))
            .flatMap(List::stream)
            .toArray());
  }

  /** Sends steps one at a time, until the decision of one passes a test. */
  private JsonNode awaitDecision(Predicate<JsonNode> test) throws Exception {
    for (int limit = step + 20; step < limit; ) {
      JsonNode decision = nextDecision();
      if (test.test(decision)) {
        return decision;
      }
    }
    throw new AssertionError("No such decision among " + fixture.committed(OutputTopic.DECISIONS));
  }

  private JsonNode nextDecision() throws Exception {
    long time = CliRun.START + step++ * CliRun.STEP;
    fixture.send(
        0,
        SampleJson.write(
            Sample.of(
                SeriesKey.entity("host", "cpu"),
                time,
                3,
                new SeriesMetadata(1, "web", Map.of(), MemberStatus.UNKNOWN))));
    fixture.send(0, SampleJson.heartbeat(time + CliRun.STEP));
    fixture.awaitRecords(OutputTopic.DECISIONS, step);
    return CliRun.parse(fixture.committed(OutputTopic.DECISIONS).get(step - 1));
  }

  private LocalJob start(LocalFlink flink) throws Exception {
    StreamExecutionEnvironment env = flink.environment();
    TidemarkJob.betweenTopics(
        env,
        fixture.settings().withInput(CalendarOptions.FORMAT),
        false,
        Map.of(fixture.input, 1, TOPIC, 1),
        Optional.empty());
    return flink.submit(env);
  }

  @Test
  void aChangeReachesTheRunningJobSurvivesARestartAndSaysWhoAndWhy() throws Exception {
    try (LocalKafka kafka = new LocalKafka(Map.of());
        KafkaFixture topics = new KafkaFixture(kafka.address(), 1, Map.of())) {
      fixture = topics;
      assertThat(calendar("list").err()).contains("no topic " + TOPIC);
      try (TopicAdmin admin = new TopicAdmin(fixture.settings())) {
        admin.create(TOPIC, 1);
      }
      Configuration options = FlinkOptions.of(fixture.settings());
      try (LocalFlink flink = new LocalFlink(options)) {
        LocalJob job = start(flink);
        assertThat(nextDecision().get("units").asInt()).isEqualTo(3);

        assertThat(calendar("add", "bad", "--for", "1h", "--min", "3", "--max", "2").status())
            .isEqualTo(2);
        fixture.send(TOPIC, "{\"name\":\"worse\"}".getBytes(UTF_8));
        CliRun added =
            calendar(
                "add",
                "incident",
                "--from",
                Instant.ofEpochMilli(CliRun.START),
                "--for",
                "30d",
                "--match",
                "w*",
                "--min",
                "7",
                "--max",
                "7",
                "--by",
                "on-call",
                "--reason",
                "the database is slow");
        assertThat(added.out()).as(added.err()).contains("Added incident");
        assertThat(
                awaitDecision(decision -> decision.get("units").asInt() == 7)
                    .get("reason")
                    .asText())
            .contains("incident (on-call: the database is slow) pins the pool at 7");
        options.set(
            StateRecoveryOptions.SAVEPOINT_PATH,
            Savepoints.address(job.stopWithSavepoint(folder, SavepointFormatType.NATIVE)));
      }
      options.set(CoreOptions.DEFAULT_PARALLELISM, 3);
      try (LocalFlink flink = new LocalFlink(options)) {
        start(flink);
        assertThat(nextDecision().get("units").asInt()).isEqualTo(7);
        assertThat(calendar("list").out())
            .containsPattern("incident .* pins the pool at 7 +on-call +the database is slow")
            .doesNotContain("bad", "worse");

        assertThat(calendar("remove", "other").err()).contains("no entry other");
        assertThat(calendar("remove", "incident").status()).isZero();
        awaitDecision(decision -> !decision.get("reason").asText().contains("calendar"));
        assertThat(calendar("list").out()).contains("empty");
        assertThat(fixture.committed(OutputTopic.REJECTED))
            .singleElement()
            .asString()
            .contains("worse needs a from");
      }
    }
  }
}
