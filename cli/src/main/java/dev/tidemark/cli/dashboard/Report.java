package dev.tidemark.cli.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.cli.records.ForecastRecord;
import dev.tidemark.cli.records.Records;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.operators.outlet.Outgoing;
import dev.tidemark.operators.outlet.Output;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.Stream;

/** A backtest's report.html. */
public final class Report {
  private static final int PARSED_AT_ONCE = 2048;

  private Report() {}

  /** Writes it from the other files in the folder of results. */
  public static void write(Path folder, JsonNode summary, Resolution resolution, Settings settings)
      throws IOException {
    DashboardModel dashboard = new DashboardModel(resolution, settings);
    read(folder, Output.ANOMALIES, dashboard);
    dashboard.setRoomAsideForAnomalies();
    readForecasts(folder, dashboard);
    for (Output output :
        EnumSet.complementOf(EnumSet.of(Output.ANOMALIES, Output.FORECASTS, Output.REJECTED))) {
      read(folder, output, dashboard);
    }
    Page.save(
        dashboard.json(resolution.pools()).set("summary", summary), folder.resolve("report.html"));
  }

  /** They are most of the records, so all cores parse one batch while the one before is drawn. */
  private static void readForecasts(Path folder, DashboardModel dashboard) throws IOException {
    try (Stream<String> lines = Files.lines(file(folder, Output.FORECASTS))) {
      CompletableFuture<Void> drawn = CompletableFuture.completedFuture(null);
      for (Iterator<String> rest = lines.iterator(); rest.hasNext(); ) {
        List<String> batch = new ArrayList<>();
        while (batch.size() < PARSED_AT_ONCE && rest.hasNext()) {
          batch.add(rest.next());
        }
        List<ForecastRecord> parsed =
            batch.parallelStream()
                .map(line -> Records.read(record(Output.FORECASTS, line), ForecastRecord.class))
                .toList();
        drawn.join();
        drawn =
            CompletableFuture.runAsync(
                () -> parsed.forEach(dashboard::addForecast), ForkJoinPool.commonPool());
      }
      drawn.join();
    }
  }

  private static void read(Path folder, Output output, DashboardModel dashboard)
      throws IOException {
    try (Stream<String> lines = Files.lines(file(folder, output))) {
      lines.forEach(line -> dashboard.accept(record(output, line)));
    }
  }

  private static Path file(Path folder, Output output) {
    return folder.resolve(output.label() + ".jsonl");
  }

  private static Outgoing record(Output output, String line) {
    return new Outgoing(output, "", line.getBytes(UTF_8));
  }
}
