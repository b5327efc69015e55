package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.models.series.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BacktestTest {
  private static final List<Sample> SAMPLES = CliRun.fleet(400);
  private static final List<String> ROWS = CliRun.rows(SAMPLES);

  @TempDir static Path folder;
  private static Path clean;
  private static List<String> expected;

  @BeforeAll
  static void backtestTheCleanFile() throws IOException {
    clean = CliRun.backtest(folder, ROWS, "parallelism=1");
    expected = CliRun.lines(clean, "forecasts");
  }

  @Test
  void thereIsAForecastForEachSeriesAndStepFromTheFirst() throws IOException {
    List<JsonNode> forecasts =
        CliRun.records(clean, "forecasts").stream()
            .filter(forecast -> forecast.has("entity"))
            .toList();
    assertThat(forecasts).hasSameSizeAs(SAMPLES);
    JsonNode first = forecasts.get(0);
    assertThat(first.fieldNames())
        .toIterable()
        .containsExactly(
            "entity", "resource", "time", "actual", "warmingUp", "context", "forecast");
    assertThat(first.get("time").asText()).isEqualTo("2025-03-28T00:00:00Z");
    assertThat(first.get("context").toString()).isEqualTo("{\"month\":3,\"weekday\":\"FRIDAY\"}");
    assertThat(first.get("forecast").findValuesAsText("horizon"))
        .containsExactly("PT30M", "PT1H", "PT6H", "PT24H");
    assertThat(first.at("/forecast/0").fieldNames())
        .toIterable()
        .containsExactly("horizon", "p02", "p10", "p50", "p80", "p90", "p95", "p98");
    assertThat(clean.toFile().list())
        .contains(
            "anomalies.jsonl",
            "decisions.jsonl",
            "rules.jsonl",
            "rejected.jsonl",
            "allocations.jsonl",
            "summary.json");
  }

  @Test
  void theSummaryAgreesWithTheForecastsThemselves() throws IOException {
    Map<String, JsonNode> earlier = new HashMap<>();
    List<Double> errors = new ArrayList<>();
    int covered = 0;
    for (JsonNode forecast : CliRun.records(clean, "forecasts")) {
      if (forecast.has("entity") && forecast.get("resource").asText().equals("cpu")) {
        long time = Instant.parse(forecast.get("time").asText()).toEpochMilli();
        JsonNode made = earlier.get(forecast.get("entity").asText() + (time - 2 * CliRun.STEP));
        earlier.put(forecast.get("entity").asText() + time, forecast);
        if (made != null && !made.get("warmingUp").asBoolean()) {
          errors.add(forecast.get("actual").asDouble() - made.at("/forecast/1/p50").asDouble());
          covered +=
              forecast.get("actual").asDouble() <= made.at("/forecast/1/p95").asDouble() ? 1 : 0;
        }
      }
    }
    JsonNode accuracy =
        CliRun.parse(Files.readString(clean.resolve("summary.json"))).get("accuracy");
    JsonNode hour = accuracy.at("/byHorizon/1");
    assertThat(hour.get("resource").asText() + " " + hour.get("horizon").asText())
        .isEqualTo("cpu PT1H");
    assertThat(hour.get("forecasts").asInt()).isEqualTo(errors.size());
    assertThat(hour.get("mae").asDouble())
        .isCloseTo(
            errors.stream().mapToDouble(Math::abs).average().orElseThrow(), withinPercentage(0.01));
    assertThat(hour.get("rmse").asDouble())
        .isCloseTo(
            Math.sqrt(errors.stream().mapToDouble(error -> error * error).average().orElseThrow()),
            withinPercentage(0.01));
    assertThat(hour.at("/coverage/p95").asDouble())
        .isCloseTo((double) covered / errors.size(), within(0.002));
    assertThat(accuracy.get("loss").asDouble()).isBetween(0.3, 0.95);
    assertThat(
            accuracy.get("byContext").findValues("forecasts").stream()
                .mapToInt(JsonNode::asInt)
                .sum())
        .isEqualTo(accuracy.get("forecasts").asInt());
  }

  @Test
  void parallelismOrderAndDuplicatesChangeNothing() throws IOException {
    List<String> rows = new ArrayList<>(ROWS);
    rows.addAll(ROWS.subList(100, 900));
    Collections.shuffle(rows, new Random(1));
    assertThat(CliRun.lines(CliRun.backtest(folder, rows, "parallelism=3"), "forecasts"))
        .isEqualTo(expected);
  }

  @Test
  void seriesThatLiveInRocksDbGiveTheSameForecasts() throws IOException {
    assertThat(CliRun.lines(CliRun.backtest(folder, ROWS, "state.series-on-heap=2"), "forecasts"))
        .isEqualTo(expected);
  }

  @Test
  void cuttingTheInputShortChangesNoEarlierForecast() throws IOException {
    long cut = CliRun.START + 217 * CliRun.STEP;
    Path results =
        CliRun.backtest(
            folder,
            CliRun.rows(
                SAMPLES.stream().filter(sample -> sample.measurement().time() < cut).toList()));
    assertThat(CliRun.lines(results, "forecasts"))
        .isNotEmpty()
        .isEqualTo(expected.stream().filter(line -> CliRun.time(line) < cut).toList());
  }

  @Test
  void badValuesAndTimesAreRejectedAndChangeNothingElse() throws IOException {
    List<String> rows = new ArrayList<>(ROWS);
    long time = CliRun.START + 50 * CliRun.STEP + 1;
    rows.addAll(
        600,
        List.of(
            time + ",web-1,cpu,NaN,4,web",
            time + ",web-1,cpu,+Inf,4,web",
            time + ",web-1,cpu,,4,web",
            time + ",web-1,cpu,1e300,4,web",
            time + ",web-1,cpu,1,5,4,web",
            "2038-01-19T03:14:07Z,web-1,cpu,1,4,web",
            "0,web-1,cpu,1,4,web"));
    Path results = CliRun.backtest(folder, rows);

    assertThat(CliRun.lines(results, "forecasts")).isEqualTo(expected);
    assertThat(CliRun.records(results, "rejected"))
        .extracting(
            record -> record.get("code").asText(), record -> record.at("/source/line").asInt())
        .containsExactly(
            tuple("bad-value", 602),
            tuple("bad-value", 603),
            tuple("missing-field", 604),
            tuple("bad-value", 605),
            tuple("malformed", 606),
            tuple("time-out-of-range", 607),
            tuple("time-out-of-range", 608));
  }

  @Test
  void aStrayMonthsAheadChangesNoOutput() throws IOException {
    List<String> rows = new ArrayList<>(ROWS);
    rows.add(600, "2025-11-01T00:00:00Z,web-1,cpu,1,4,web");
    Path results = CliRun.backtest(folder, rows);
    for (String output : List.of("forecasts", "anomalies", "decisions", "rules")) {
      assertThat(CliRun.lines(results, output)).as(output).isEqualTo(CliRun.lines(clean, output));
    }
    assertThat(CliRun.lines(results, "rejected"))
        .singleElement()
        .asString()
        .contains("time-out-of-range");
  }

  @Test
  void anomaliesAreFoundOneStepAheadWhateverHorizonsAreWritten() throws IOException {
    Path results = CliRun.backtest(folder, ROWS, "horizons=1h,6h,24h");
    assertThat(CliRun.lines(results, "anomalies"))
        .isNotEmpty()
        .isEqualTo(CliRun.lines(clean, "anomalies"));
    assertThat(CliRun.lines(results, "forecasts")).noneMatch(line -> line.contains("PT30M"));
  }

  @Test
  void forecastsResumeAfterAnyGapAndHaveLearnedNoZeros() throws IOException {
    Random random = new Random(1);
    List<String> rows = new ArrayList<>();
    List<Long> resumed = new ArrayList<>();
    long time = CliRun.START;
    for (Duration gap :
        List.of(Duration.ZERO, Duration.ofHours(1), Duration.ofDays(3), Duration.ofDays(92))) {
      time += gap.toMillis();
      resumed.add(time);
      for (int step = 0; step < 120; step++, time += CliRun.STEP) {
        for (String entity : List.of("a", "b")) {
          rows.add(time + "," + entity + ",cpu," + (50 + random.nextGaussian()) + ",,");
        }
      }
    }
    List<String> forecasts = CliRun.lines(CliRun.backtest(folder, rows), "forecasts");

    assertThat(forecasts).hasSameSizeAs(rows);
    assertThat(forecasts)
        .allSatisfy(
            line ->
                assertThat(CliRun.parse(line).findValues("p10"))
                    .allMatch(value -> Math.abs(value.asDouble() - 50) < 10));
    assertThat(
            forecasts.stream()
                .filter(line -> resumed.contains(CliRun.time(line)))
                .map(line -> CliRun.parse(line).get("warmingUp").asBoolean()))
        .as("warming up at the start, and again only after three months")
        .containsExactly(true, true, false, false, false, false, true, true);
  }

  @Test
  void aFloodOfShortLivedEntitiesHarmsNoOtherSeries() throws IOException {
    List<String> rows = new ArrayList<>(ROWS);
    IntStream.range(0, 3 * 10_000)
        .forEach(
            i ->
                rows.add(
                    (CliRun.START + (100 + i % 3) * CliRun.STEP)
                        + ",flood-"
                        + i / 3
                        + ",cpu,"
                        + (1 + i % 7)
                        + ",,"));
    Path state = withState("flooded", rows);
    Path calm = withState("calm", ROWS);
    assertThat(FileUtils.sizeOfDirectory(state.resolve("savepoints").toFile()))
        .as("once they have expired")
        .isCloseTo(
            FileUtils.sizeOfDirectory(calm.resolve("savepoints").toFile()), withinPercentage(1));
    assertThat(
            CliRun.parse(Files.readString(state.resolve("summary.json")))
                .at("/accuracy/loss")
                .asDouble())
        .isLessThan(0.95);
    assertThat(CliRun.lines(state, "anomalies")).noneMatch(line -> line.contains("flood"));
    assertThat(CliRun.lines(state, "decisions")).isEqualTo(CliRun.lines(clean, "decisions"));
  }

  private static Path withState(String name, List<String> rows) throws IOException {
    Path out = folder.resolve(name);
    CliRun run =
        CliRun.of(
            "backtest",
            CliRun.csv(folder, rows),
            "--out",
            out,
            "--save-state",
            out,
            "--set",
            "step=30m");
    assertThat(run.status()).as(run.err()).isZero();
    return out;
  }
}
