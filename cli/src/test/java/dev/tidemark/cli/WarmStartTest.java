package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.cli.local.LocalFlink;
import dev.tidemark.cli.local.LocalJob;
import dev.tidemark.cli.local.LocalKafka;
import dev.tidemark.job.TidemarkJob;
import dev.tidemark.job.settings.FlinkOptions;
import dev.tidemark.models.series.MemberStatus;
import dev.tidemark.models.series.Sample;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.series.SeriesMetadata;
import dev.tidemark.operators.records.OutputTopic;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class WarmStartTest {
  @TempDir Path folder;

  private static List<Sample> samples(int from, int to) {
    return IntStream.range(4 * from, 4 * to)
        .mapToObj(
            i ->
                Sample.of(
                    SeriesKey.entity("host-" + i % 4, "cpu"),
                    CliRun.START + i / 4 * CliRun.STEP,
                    i == 4 * 60 ? 99 : 20 + (i / 4 + i) % 2 * 10,
                    new SeriesMetadata(100, "web", Map.of(), MemberStatus.UNKNOWN)))
        .toList();
  }

  private static LocalJob submit(LocalFlink flink, KafkaFixture fixture) throws Exception {
    StreamExecutionEnvironment env = flink.environment();
    TidemarkJob.betweenTopics(
        env, fixture.settings(), false, Map.of(fixture.input, 1), Optional.empty());
    return flink.submit(env);
  }

  @Test
  void aBacktestsStateStartsTheLiveJobWarmAndPagesNobody() throws Exception {
    CliRun run =
        CliRun.of(
            "backtest",
            CliRun.csv(folder, CliRun.rows(samples(0, 150))),
            "--out",
            folder,
            "--save-state",
            folder.resolve("state"),
            "--set",
            "step=30m");
    assertThat(run.status()).as(run.err()).isZero();
    assertThat(CliRun.lines(folder, "decisions")).hasSize(150);
    assertThat(CliRun.lines(folder, "anomalies")).isNotEmpty();
    String saved = folder.resolve("state/savepoints").toFile().listFiles()[0].toString();
    try (LocalKafka kafka = new LocalKafka(Map.of());
        KafkaFixture fixture =
            new KafkaFixture(
                kafka.address(), 1, Map.of("flink.execution.state-recovery.path", saved))) {
      // The collector's topic starts five hours after the export ends.
      fixture.send(samples(160, 180), 1);
      try (LocalFlink flink = new LocalFlink(FlinkOptions.of(fixture.settings()))) {
        submit(flink, fixture);
        fixture.awaitRecords(OutputTopic.FORECASTS, 5 * 18);
      }
      assertThat(fixture.committed(OutputTopic.FORECASTS))
          .allMatch(line -> line.contains("\"warmingUp\":false"));
      assertThat(fixture.committed(OutputTopic.ANOMALIES)).isEmpty();
      for (String[] change : new String[][] {{"shards", "2", "1"}, {"zone", "Asia/Tokyo", "UTC"}}) {
        fixture.values.put(change[0], change[1]);
        try (LocalFlink flink = new LocalFlink(FlinkOptions.of(fixture.settings()))) {
          assertThatThrownBy(submit(flink, fixture)::await)
              .hasStackTraceContaining(
                  "The saved state was built with " + change[0] + " = " + change[2]);
        }
        fixture.values.remove(change[0]);
      }
    }
  }
}
