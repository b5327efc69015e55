package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.job.graph.InMemoryJob;
import dev.tidemark.job.records.AnomalyRecord;
import dev.tidemark.job.records.DecisionRecord;
import dev.tidemark.job.records.ForecastWriter;
import dev.tidemark.job.settings.Options;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.models.pipeline.InMemoryPipeline;
import dev.tidemark.models.series.MemberStatus;
import dev.tidemark.models.series.Sample;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.series.SeriesMetadata;
import dev.tidemark.operators.records.OutputRecord;
import dev.tidemark.operators.records.OutputTopic;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InMemoryPipelineTest {
  @TempDir Path folder;

  @Test
  void itGivesTheRecordsOfTheJob() throws IOException {
    NavigableMap<Long, List<Sample>> steps = eventfulFleet();
    Map<String, String> values =
        Map.of(
            "step",
            "30m",
            "shards",
            "2",
            "capacity.lead",
            "1h",
            "exclude.a.from",
            "2025-03-29T03:00Z",
            "exclude.a.to",
            "2025-03-29T05:00Z");
    Path job =
        CliRun.backtest(
            folder,
            CliRun.rows(steps.values().stream().flatMap(List::stream).toList()),
            values.entrySet().stream().map(Object::toString).toArray(String[]::new));

    Settings settings = new Settings(values);
    ForecastWriter forecasts =
        ForecastWriter.of(
            settings.get(Options.QUANTILES), settings.horizons(), settings.policies());
    InMemoryPipeline pipeline = InMemoryJob.of(settings);
    List<OutputRecord> records = new ArrayList<>();
    steps.forEach(
        (time, samples) -> {
          InMemoryPipeline.Results results = pipeline.advance(time, samples);
          results.forecasts().forEach(forecast -> records.add(forecasts.write(forecast)));
          results.anomalies().forEach(anomaly -> records.add(AnomalyRecord.write(anomaly)));
          results
              .decisions()
              .forEach(
                  decision ->
                      records.add(
                          DecisionRecord.write(decision, settings.policies().of(decision.pool()))));
        });

    for (OutputTopic output :
        List.of(OutputTopic.FORECASTS, OutputTopic.ANOMALIES, OutputTopic.DECISIONS)) {
      assertThat(
              records.stream()
                  .filter(record -> record.output() == output)
                  .map(record -> new String(record.json(), UTF_8))
                  .sorted())
          .isEqualTo(CliRun.lines(job, output.label()).stream().sorted().toList());
    }
    assertThat(CliRun.records(job, "anomalies"))
        .extracting(anomaly -> anomaly.get("kind").asText())
        .contains("silent", "spike", "overloaded");
    assertThat(CliRun.records(job, "decisions"))
        .extracting(decision -> decision.get("status").asText())
        .contains("ok", "stale");
  }

  /** It has a gap in all series, a host that is overloaded, and one that expires and comes back. */
  private static NavigableMap<Long, List<Sample>> eventfulFleet() {
    NavigableMap<Long, List<Sample>> steps = new TreeMap<>();
    Random random = new Random(1);
    for (int step = 0; step < 200; step++) {
      long time = CliRun.START + step * CliRun.STEP;
      for (int host = 0; host < 6; host++) {
        double value =
            30
                + 5 * Math.sin(step / 7.6)
                + random.nextGaussian()
                + (host == 0 && step >= 150 && step < 165 ? 60 : 0);
        if ((step < 100 || step > 108) && (host < 5 || step < 10 || step > 120)) {
          steps
              .computeIfAbsent(time, unused -> new ArrayList<>())
              .add(
                  Sample.of(
                      SeriesKey.entity("host-" + host, "cpu"),
                      time,
                      value,
                      new SeriesMetadata(100, "web", Map.of(), MemberStatus.UNKNOWN)));
        }
      }
    }
    return steps;
  }
}
