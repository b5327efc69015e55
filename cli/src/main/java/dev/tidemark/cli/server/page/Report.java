package dev.tidemark.cli.server.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.cli.server.latest.LatestRecords;
import dev.tidemark.job.records.JobRecord;
import dev.tidemark.job.records.RecordCodec;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.operators.records.OutputRecord;
import dev.tidemark.operators.records.OutputTopic;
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
public record Report(Path folder, LatestRecords latest, DashboardModel dashboard) {
  private static final int PARSED_AT_ONCE = 2048;

  /** Writes it from the other files in the folder of results. */
  public static void write(Path folder, JsonNode summary, Resolution resolution, Settings settings)
      throws IOException {
    LatestRecords latest = LatestRecords.of(settings, Long.MAX_VALUE);
    Report report = new Report(folder, latest, new DashboardModel(resolution, settings, latest));
    report.read(OutputTopic.ANOMALIES);
    report.dashboard.setRoomAsideForAnomalies();
    for (OutputTopic output :
        EnumSet.complementOf(EnumSet.of(OutputTopic.ANOMALIES, OutputTopic.REJECTED))) {
      report.read(output);
    }
    Page.save(
        report.dashboard.json(resolution.pools()).set("summary", summary),
        folder.resolve("report.html"));
  }

  /** All cores parse one batch while the one before is drawn. */
  private void read(OutputTopic output) throws IOException {
    try (Stream<String> lines = Files.lines(folder.resolve(output.label() + ".jsonl"))) {
      CompletableFuture<Void> drawn = CompletableFuture.completedFuture(null);
      for (Iterator<String> rest = lines.iterator(); rest.hasNext(); ) {
        List<OutputRecord> batch = new ArrayList<>();
        while (batch.size() < PARSED_AT_ONCE && rest.hasNext()) {
          batch.add(new OutputRecord(output, "", rest.next().getBytes(UTF_8)));
        }
        List<JobRecord> parsed = batch.parallelStream().map(RecordCodec::parse).toList();
        drawn.join();
        drawn = CompletableFuture.runAsync(() -> draw(parsed, batch), ForkJoinPool.commonPool());
      }
      drawn.join();
    }
  }

  private void draw(List<JobRecord> parsed, List<OutputRecord> written) {
    for (int i = 0; i < parsed.size(); i++) {
      latest.accept(parsed.get(i), written.get(i).json());
      dashboard.accept(parsed.get(i), written.get(i));
    }
  }
}
