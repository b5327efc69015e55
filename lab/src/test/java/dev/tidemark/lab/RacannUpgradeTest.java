package dev.tidemark.lab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidemark.cli.commands.Tidemark;
import dev.tidemark.cli.local.Savepoints;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Every folder of racann's savepoints must open for good. With -Dupdate, the present one is written
 * if it is absent.
 */
class RacannUpgradeTest {
  private static final Path SAVED = Path.of("src/test/resources/savepoints").toAbsolutePath();
  private static final String PRESENT = "format-1";
  private static final int CUT = 60;

  @TempDir Path folder;

  /** Backtests a load that flips between 20 and 70 every hour, and returns the forecasts. */
  private List<String> backtest(int from, int to, String... more) throws IOException {
    Path file =
        Files.write(
            folder.resolve("flip.csv"),
            Stream.concat(
                    Stream.of("timestamp,value,capacity"),
                    IntStream.range(from, to)
                        .mapToObj(
                            hour ->
                                (1_740_960_000 + 3600 * hour)
                                    + ","
                                    + (20 + hour % 2 * 50)
                                    + ",100"))
                .toList());
    StringWriter err = new StringWriter();
    int status =
        Tidemark.execute(
            new Tidemark(),
            new PrintWriter(Writer.nullWriter()),
            new PrintWriter(err),
            Stream.concat(
                    Stream.of(
                        "backtest",
                        file.toString(),
                        "--out=" + folder,
                        "--set=step=1h",
                        "--set=horizons=1h",
                        "--set=model=racann",
                        "--set=parallelism=1"),
                    Stream.of(more))
                .toArray(String[]::new));
    assertThat(status).as("%s", err).isZero();
    return Files.readAllLines(folder.resolve("forecasts.jsonl"));
  }

  @Test
  void everyCommittedSavepointOpensAndGoesOn() throws IOException {
    if (System.getProperty("update") != null && !Files.exists(SAVED.resolve(PRESENT))) {
      backtest(
          0,
          CUT,
          "--save-state=" + folder.resolve("state"),
          "--set=flink.execution.checkpointing.snapshot-compression=true");
      FileUtils.copyDirectory(
          folder.resolve("state/savepoints").toFile().listFiles()[0],
          SAVED.resolve(PRESENT).toFile());
    }
    assertThat(SAVED.resolve(PRESENT)).exists();
    for (File saved : SAVED.toFile().listFiles()) {
      List<String> forecasts =
          backtest(
              CUT,
              CUT + 8,
              "--set=flink.execution.state-recovery.path=" + Savepoints.address(saved.toPath()));
      assertThat(forecasts).hasSize(8);
      for (String line : forecasts) {
        JsonNode forecast = new ObjectMapper().readTree(line);
        assertThat(forecast.get("warmingUp").asBoolean()).isFalse();
        assertThat(forecast.at("/forecast/0/p50").asDouble())
            .as("it remembers the flip")
            .isCloseTo(90 - forecast.get("actual").asDouble(), within(10.0));
      }
    }
  }
}
