package dev.tidemark.cli.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.operators.outlet.Outgoing;
import dev.tidemark.operators.outlet.Output;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.stream.Stream;

/** A backtest's report.html. */
public final class Report {
  private Report() {}

  /** Writes it from the other files in the folder of results. */
  public static void write(Path folder, JsonNode summary, Resolution resolution, Settings settings)
      throws IOException {
    DashboardModel dashboard = new DashboardModel(resolution, settings);
    read(folder, Output.ANOMALIES, dashboard);
    dashboard.setRoomAsideForAnomalies();
    for (Output output : EnumSet.complementOf(EnumSet.of(Output.ANOMALIES, Output.REJECTED))) {
      read(folder, output, dashboard);
    }
    Page.save(
        dashboard.json(resolution.pools()).set("summary", summary), folder.resolve("report.html"));
  }

  private static void read(Path folder, Output output, DashboardModel dashboard)
      throws IOException {
    try (Stream<String> lines = Files.lines(folder.resolve(output.label() + ".jsonl"))) {
      lines.forEach(line -> dashboard.accept(new Outgoing(output, "", line.getBytes(UTF_8))));
    }
  }
}
