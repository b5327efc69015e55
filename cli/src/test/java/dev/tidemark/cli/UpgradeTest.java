package dev.tidemark.cli;

import static dev.tidemark.cli.SavedScenario.CUT;
import static dev.tidemark.cli.SavedScenario.STEPS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.cli.local.LocalJob;
import dev.tidemark.cli.local.Savepoints;
import dev.tidemark.models.forecast.features.ChangedModel;
import dev.tidemark.models.forecast.network.Model;
import dev.tidemark.models.storage.StateVersion;
import dev.tidemark.operators.records.OutputTopic;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.util.function.SerializableSupplier;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The savepoint of every state format must open for good. With -Dupdate, the present one is written
 * if it is absent.
 */
@Timeout(300)
class UpgradeTest {
  @TempDir Path folder;

  static IntStream formats() {
    return IntStream.rangeClosed(1, StateVersion.CURRENT);
  }

  private static Path savepointOf(int format) {
    return Path.of("src/test/resources/savepoints/format-" + format).toAbsolutePath();
  }

  @ParameterizedTest
  @MethodSource("formats")
  void everyCommittedSavepointOpensAndGoesOn(int format) throws Exception {
    if (System.getProperty("update") != null
        && format == StateVersion.CURRENT
        && !Files.exists(savepointOf(format))) {
      save(new SavedScenario(format));
    }
    restore(
        format,
        Model::shipped,
        fixture -> {
          assertItWentOn(fixture, 3);
          assertThat(fixture.committed(OutputTopic.RULES))
              .anyMatch(line -> line.contains("SATURDAY") && line.contains("IF "));
          if (format >= 2) {
            assertPodsCalendarAndIncidentWentOn(fixture);
          }
        });
  }

  /** Its prior is untrained, so its forecasts rest on the saved history and examples alone. */
  @ParameterizedTest
  @MethodSource("formats")
  void theyOpenUnderAModelWithOneMoreInputAndAWiderLayer(int format) throws Exception {
    // The load is 20 or 30, so within 5 is on the right side of the flip.
    restore(format, ChangedModel::create, fixture -> assertItWentOn(fixture, 5));
  }

  private void save(SavedScenario scenario) throws Exception {
    scenario.withFixture(
        Map.of("flink.execution.checkpointing.snapshot-compression", "true"),
        (flink, fixture) -> {
          LocalJob job = scenario.submit(flink, fixture, Model::shipped);
          awaitDecisions(fixture, CUT - 2);
          FileUtils.copyDirectory(
              job.stopWithSavepoint(folder, SavepointFormatType.CANONICAL).toFile(),
              savepointOf(scenario.format()).toFile());
        });
  }

  private void restore(int format, SerializableSupplier<Model> model, Consumer<KafkaFixture> check)
      throws Exception {
    SavedScenario scenario = new SavedScenario(format);
    scenario.withFixture(
        Map.of(
            "flink.execution.state-recovery.path",
            Savepoints.address(savepointOf(format)),
            "parallelism",
            "3",
            "capacity.min",
            "5"),
        (flink, fixture) -> {
          scenario.send(fixture, CUT, STEPS);
          LocalJob job = scenario.submit(flink, fixture, model);
          awaitDecisions(fixture, STEPS - CUT);
          job.stopWithSavepoint(folder, SavepointFormatType.NATIVE);
          fixture.drain();
          check.accept(fixture);
        });
  }

  private static void awaitDecisions(KafkaFixture fixture, int count) {
    await()
        .atMost(Duration.ofMinutes(2))
        .pollInSameThread()
        .until(() -> decisionsOf(fixture, "web").size() >= count);
  }

  private static void assertPodsCalendarAndIncidentWentOn(KafkaFixture fixture) {
    List<JsonNode> decisions =
        decisionsOf(fixture, "shop/cart").stream().map(CliRun::parse).toList();
    assertThat(decisions)
        .hasSize(STEPS - CUT)
        .allSatisfy(
            decision -> {
              assertThat(decision.get("status").asText()).isNotEqualTo("warming-up");
              assertThat(decision.at("/demand/cpu").asDouble())
                  .as("the counters' saved totals")
                  .isEqualTo(1.5);
              assertThat(decision.at("/workload/kind").asText()).isEqualTo("Deployment");
              assertThat(decision.get("advice"))
                  .as("the early peak of memory")
                  .anyMatch(
                      advice ->
                          advice.get("resource").asText().equals("memory")
                              && advice.get("advised").asDouble() > 1 << 29);
            });
    assertThat(decisions)
        .as("the calendar's topic isn't read again")
        .filteredOn(
            decision ->
                Instant.parse(decision.get("time").asText()).toEpochMilli()
                    == SavedScenario.time(SavedScenario.PINNED_FROM))
        .singleElement()
        .matches(decision -> decision.get("units").asInt() == 9);
    assertThat(fixture.committed(OutputTopic.ANOMALIES).stream().map(CliRun::parse))
        .filteredOn(anomaly -> anomaly.path("entity").asText().equals("db-1"))
        .singleElement()
        .satisfies(
            anomaly -> {
              assertThat(anomaly.get("state").asText()).isEqualTo("closed");
              assertThat(anomaly.get("incident").asText())
                  .as("it began a step earlier, in its peer or its pool")
                  .endsWith("@" + Instant.ofEpochMilli(SavedScenario.time(CUT - 4)));
            });
  }

  private static List<String> decisionsOf(KafkaFixture fixture, String pool) {
    return fixture.committed(OutputTopic.DECISIONS).stream()
        .filter(line -> line.startsWith("{\"pool\":\"" + pool + "\""))
        .toList();
  }

  private static void assertItWentOn(KafkaFixture fixture, double tolerance) {
    assertThat(forecastsOf(fixture, "host-1"))
        .hasSize(STEPS - CUT)
        .allSatisfy(
            forecast -> {
              assertThat(forecast.get("warmingUp").asBoolean()).isFalse();
              assertThat(forecast.at("/forecast/0/p50").asDouble())
                  .as("it remembers the flip")
                  .isCloseTo(50 - forecast.get("actual").asDouble(), within(tolerance));
            });
    assertThat(forecastsOf(fixture, "edge"))
        .as("a counter's first rate needs its saved reading")
        .hasSize(STEPS - CUT)
        .allMatch(forecast -> forecast.get("actual").asDouble() == 7);
    assertThat(decisionsOf(fixture, "web"))
        .as("the new minimum applies")
        .hasSize(STEPS - CUT)
        .allMatch(line -> line.contains("\"units\":5,") && !line.contains("warming-up"));
    assertThat(fixture.committed(OutputTopic.ANOMALIES))
        .anyMatch(
            line ->
                line.contains("host-0/cpu@2025-03-29T02:00:00Z")
                    && line.contains("closed")
                    && line.contains("shop"));
    assertThat(fixture.committed(OutputTopic.RULES)).anyMatch(line -> line.contains("SATURDAY"));
    // Two tasks arrive in each of a day's 96 windows and run for a day. The market has made spot
    // free.
    assertThat(fixture.committed(OutputTopic.ALLOCATIONS))
        .isNotEmpty()
        .allSatisfy(
            line -> {
              assertThat(
                      CliRun.parse(line).findValues("running").stream()
                          .mapToInt(JsonNode::asInt)
                          .sum())
                  .isBetween(190, 192);
              assertThat(CliRun.parse(line).get("hourlyCost").asDouble()).isZero();
            });
    assertThat(fixture.committed(OutputTopic.REJECTED)).isEmpty();
  }

  private static List<JsonNode> forecastsOf(KafkaFixture fixture, String entity) {
    return fixture.committed(OutputTopic.FORECASTS).stream()
        .map(CliRun::parse)
        .filter(forecast -> forecast.path("entity").asText().equals(entity))
        .toList();
  }
}
