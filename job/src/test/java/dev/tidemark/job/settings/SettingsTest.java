package dev.tidemark.job.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  @TempDir Path folder;

  @Test
  void theCommandLineWinsOverTheEnvironmentWhichWinsOverTheFile() throws IOException {
    Path file =
        yaml(
            """
        step: 10m
        horizons: [1h30m, PT10M]
        kafka:
          bootstrap.servers: file:9092
          client.rack: file
          ssl.key.password: 010${KEY}
        inputs:
          east: {topic: metrics.east}
        """);
    Settings settings =
        new Settings(
            SettingSources.gather(
                file,
                List.of("kafka.client.rack=a=b"),
                Map.of(
                    "TIDEMARK_KAFKA_BOOTSTRAP_SERVERS",
                    "env:9092",
                    "TIDEMARK_KAFKA_CLIENT_RACK",
                    "env",
                    "KEY",
                    "$1")));

    assertThat(settings.horizons()).containsExactly(Duration.ofMinutes(10), Duration.ofMinutes(90));
    assertThat(settings.kafka())
        .isEqualTo(
            Map.of(
                "bootstrap.servers",
                "env:9092",
                "client.rack",
                "a=b",
                "ssl.key.password",
                "010$1"));
    assertThat(settings.inputs()).containsExactly("east");
    assertThat(settings.get(Options.INPUT_TOPIC.of("east"))).isEqualTo("metrics.east");
  }

  @Test
  void defaultHorizonsRoundUpToWholeSteps() {
    assertThat(set("step=1h").horizons())
        .containsExactly(Duration.ofHours(1), Duration.ofHours(6), Duration.ofHours(24));
  }

  @Test
  void anEmptyFileIsNoSettings() throws IOException {
    assertThat(SettingSources.gather(yaml("# nothing yet\n"), List.of(), Map.of())).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      horizon=1h | Unknown setting horizon. Did you mean horizons?
      inputs.east.topik=a | Did you mean inputs.east.topic?
      bootstrap.servers=a | Did you mean kafka.bootstrap.servers?
      kafka.bootstrap.server=a | Did you mean kafka.bootstrap.servers?
      kafka.linger.ms=soon | Setting kafka.linger.ms
      step=5 | Setting step: expected a duration such as 30m
      step=-PT5M | Setting step: expected a duration from 1s to 1d
      horizons=7m | PT7M is not a multiple of the step
      horizons=8d | one beyond 7 days needs a step of an hour or more
      quantiles=0.5,95 | Setting quantiles: expected a level between 0 and 1
      zone=Berlin | Did you mean Europe/Berlin?
      parallelism=0 | Setting parallelism
      topics.forecasts=tidemark.metrics | both name the topic tidemark.metrics
      flink.state.backend.type=hashmap | needs it to be rocksdb
      zone=${NOWHERE} | needs the environment variable NOWHERE
      """)
  void aMistakeIsNamed(String assignment, String message) {
    assertThatThrownBy(() -> set(assignment))
        .isInstanceOf(UserError.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "kafka.ssl.key.password: hunter2: x",
        "kafka.ssl.key.password: *hunter2",
        "kafka.ssl.key.password: \"hunter2",
        "kafka.ssl.key.pasword: hunter2",
        "kafka.sasl.jaas.config: Module required password=my hunter2;",
        "kafka.ssl.key.password: hunter2\nkafka: {ssl.key.password: hunter2}"
      })
  void noErrorQuotesASecret(String text) throws IOException {
    Path file = yaml(text);
    assertThatThrownBy(() -> new Settings(SettingSources.gather(file, List.of(), Map.of())))
        .isInstanceOf(UserError.class)
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
  }

  /** After changing a setting, run this with -Dupdate to rewrite the table. */
  @Test
  void theReferenceInTheDocsIsCurrent() throws IOException {
    StringBuilder table = new StringBuilder("| key | default | meaning |\n|---|---|---|\n");
    Options.all()
        .forEach(
            setting ->
                table.append(
                    "| `%s` | %s | %s |\n"
                        .formatted(
                            setting.key(),
                            setting.fallback().isEmpty() ? "" : "`" + setting.fallback() + "`",
                            setting.meaning())));
    Path page = Path.of("../docs/settings.md");
    String current =
        Files.readString(page)
            .replaceFirst(
                "\\| key \\| default \\| meaning \\|\n(\\|.*\n)*",
                Matcher.quoteReplacement(table.toString()));
    if (System.getProperty("update") != null) {
      Files.writeString(page, current);
    }
    assertThat(Files.readString(page)).contains(table).isEqualTo(current);
  }

  private static Settings set(String assignment) {
    return new Settings(SettingSources.gather(null, List.of(assignment), Map.of()));
  }

  private Path yaml(String text) throws IOException {
    return Files.writeString(folder.resolve("tidemark.yaml"), text);
  }
}
