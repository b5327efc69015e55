package dev.tidemark.lab;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidemark.cli.commands.Tidemark;
import dev.tidemark.job.racann.Dl4jRacannBackend;
import dev.tidemark.models.racann.Racann;
import dev.tidemark.models.racann.RacannBackend;
import dev.tidemark.models.racann.RacannWindow;
import dev.tidemark.models.series.CalendarContext;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Month;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class CompareTest {
  private static final long MONDAY = 1_740_960_000;

  @TempDir static Path folder;
  private static Path file;

  /**
   * Load that flips between 20 and 70 every hour, is 20 higher at weekends, and once leaps to 300.
   */
  @BeforeAll
  static void write() throws IOException {
    List<String> rows = new ArrayList<>(List.of("timestamp,entity,resource,value,capacity"));
    Random random = new Random(1);
    for (int hour = 0; hour < 400; hour++) {
      for (int series = 0; series < 3; series++) {
        rows.add(
            (MONDAY + 3600L * hour)
                + ",s"
                + series
                + ",cpu,"
                + (((hour + series) % 2 == 0 ? 20 : 70)
                    + (hour / 24 % 7 > 4 ? 20 : 0)
                    + random.nextGaussian())
                + ",100");
      }
    }
    file = Files.write(folder.resolve("flip.csv"), rows);
  }

  @ParameterizedTest
  @CsvSource({
    "tidemark,0",
    "tss,800",
    "racann,200",
    "dnn,1500",
    "ols,0",
    "linear-quantile,0",
    "forest,0",
    "boosting,0",
    "mlp,0",
    "lstm,0"
  })
  void eachModelLearnsWhatTheLastValueGetsWrong(String model, String epochs) throws IOException {
    // The last value is always 50 off, and the mean 25.
    assertThat(
            compare("--models", model, "--epochs", epochs)
                .at("/comparisons/0/models/0/mae")
                .asDouble())
        .isLessThan(0.1);
  }

  @Test
  void aRecursiveForecastFollowsTheFlipAndNeedsItsInputs() throws IOException {
    assertThat(
            compare("--models", "racann", "--epochs", "200", "--recursive", "--ahead", "3h")
                .at("/comparisons/0/models/0/mae")
                .asDouble())
        .isLessThan(0.1);
    assertThat(
            compare("--models", "racann", "--epochs", "100", "--without", "3,4,6,7,8,11,12")
                .at("/comparisons/0/models/0/mae")
                .asDouble())
        .isGreaterThan(0.2);
  }

  @Test
  void theDnnsRulesHaveTheWeeksTerms() {
    assertThat(
            LabTest.run(
                "compare",
                file.toString(),
                "--set",
                "step=1h",
                "--models",
                "dnn",
                "--epochs",
                "2500",
                "--rules",
                "--set",
                "rules.least-usefulness=0.3",
                "--set",
                "rules.most-outlier=0.5"))
        .contains("dnn cpu: ", "IF week-time IS weekend THEN utilization IS", "IF weekday IS S");
  }

  @Test
  void racannsSubNetworksAreShared() {
    Racann racann = new Racann();
    RacannBackend backend = new Dl4jRacannBackend();
    float[][] inputs = new float[1][RacannWindow.INPUTS];
    Arrays.fill(inputs[0], 0.5f);
    List<CalendarContext> others =
        List.of(
            new CalendarContext(Month.MARCH, DayOfWeek.TUESDAY),
            new CalendarContext(Month.APRIL, DayOfWeek.MONDAY),
            new CalendarContext(Month.APRIL, DayOfWeek.TUESDAY));
    List<Float> before =
        others.stream()
            .map(context -> backend.predict(racann.assemble(context), inputs)[0])
            .toList();
    backend.fit(
        racann.assemble(new CalendarContext(Month.MARCH, DayOfWeek.MONDAY)),
        inputs,
        new float[] {5},
        10,
        RacannBackend.Momentum.NONE);
    assertThat(
            IntStream.range(0, 3)
                .mapToObj(
                    i ->
                        backend.predict(racann.assemble(others.get(i)), inputs)[0]
                            != before.get(i)))
        .as("the same month, the same weekday, neither")
        .containsExactly(true, true, false);
  }

  @Test
  void racannInTheJobLearnsAndIsTheSameWhenRestoredAtEveryStep() throws IOException {
    List<List<String>> runs = new ArrayList<>();
    for (String onHeap : List.of("100", "0")) {
      StringWriter err = new StringWriter();
      Path out = folder.resolve("racann" + onHeap);
      assertThat(
              Tidemark.execute(
                  new Tidemark(),
                  new PrintWriter(Writer.nullWriter()),
                  new PrintWriter(err),
                  "backtest",
                  file.toString(),
                  "--out",
                  out.toString(),
                  "--set",
                  "step=1h",
                  "--set",
                  "horizons=1h",
                  "--set",
                  "model=racann",
                  "--set",
                  "state.series-on-heap=" + onHeap))
          .as("%s", err)
          .isZero();
      runs.add(Files.readAllLines(out.resolve("forecasts.jsonl")));
      assertThat(
              new ObjectMapper()
                  .readTree(out.resolve("summary.json").toFile())
                  .at("/accuracy/loss")
                  .asDouble())
          .isLessThan(0.5);
      assertThat(out.resolve("rules.jsonl")).content().contains("window's mean");
    }
    assertThat(runs.get(1)).hasSize(1200).isEqualTo(runs.get(0));
  }

  @Test
  void everyDetectorFindsAPlainSpike() throws IOException {
    Random random = new Random(1);
    Path spike =
        Files.write(
            folder.resolve("spike.csv"),
            Stream.concat(
                    Stream.of("timestamp,entity,resource,value"),
                    IntStream.range(0, 300)
                        .mapToObj(
                            hour ->
                                (MONDAY + 3600L * hour)
                                    + ",a,cpu,"
                                    + (hour == 200 ? 90 : 50 + random.nextGaussian())))
                .toList());
    Path windows =
        Files.writeString(
            folder.resolve("windows.csv"),
            "entity,start,end\na," + (MONDAY + 3600 * 200) + "," + (MONDAY + 3600 * 220));
    LabTest.run(
        "compare",
        spike.toString(),
        "--set",
        "step=1h",
        "--windows",
        windows.toString(),
        "--out",
        folder.toString());
    assertThat(
            new ObjectMapper()
                .readTree(folder.resolve("comparison.json").toFile())
                .get("detectors"))
        .hasSize(5)
        .allSatisfy(
            detector ->
                assertThat(detector.get("score").asDouble()).as("%s", detector).isEqualTo(100));
  }

  private static JsonNode compare(String... more) throws IOException {
    LabTest.run(
        Stream.concat(
                Stream.of(
                    "compare", file.toString(), "--set", "step=1h", "--out", folder.toString()),
                Arrays.stream(more))
            .toArray(String[]::new));
    return new ObjectMapper().readTree(folder.resolve("comparison.json").toFile());
  }
}
