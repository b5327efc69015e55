package dev.tidemark.cli.demo;

import dev.tidemark.cli.files.SampleTable;
import dev.tidemark.cli.results.AnomalyAndRuleSection;
import dev.tidemark.cli.results.ResultFolder;
import dev.tidemark.cli.results.RunStatsSection;
import dev.tidemark.cli.results.Summary;
import dev.tidemark.cli.serve.LiveState;
import dev.tidemark.cli.terminal.Console;
import dev.tidemark.job.records.RejectedRecord;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.operators.intake.Intake;
import dev.tidemark.operators.outlet.Outgoing;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Passes the demo's output records to the terminal, the live page and the folder of results. */
final class DemoResults implements AutoCloseable {
  private final ConsoleDashboard dashboard = new ConsoleDashboard();
  private final AnomalyAndRuleSection findings = new AnomalyAndRuleSection();
  private final RunStatsSection totals;
  private final LiveState liveState;
  private final @Nullable Path out;
  private final @Nullable ResultFolder folder;

  DemoResults(SampleTable table, Settings settings, @Nullable Path out) {
    this.out = out;
    totals = new RunStatsSection(table, settings.outputs());
    liveState = new LiveState(settings);
    liveState.markReady();
    folder = out == null ? null : new ResultFolder(out);
    table.rejected().stream().map(RejectedRecord::write).forEach(this::accept);
  }

  void accept(Outgoing record) {
    totals.count(record);
    findings.accept(record);
    dashboard.accept(record);
    liveState.accept(record);
    if (folder != null) {
      folder.write(record);
    }
  }

  void countLive(Intake intake) {
    totals.countLive(intake);
  }

  ConsoleDashboard dashboard() {
    return dashboard;
  }

  AnomalyAndRuleSection findings() {
    return findings;
  }

  LiveState liveState() {
    return liveState;
  }

  void flush() throws IOException {
    if (folder != null) {
      folder.flush();
    }
  }

  void summarize(Console console) throws IOException {
    dashboard.print(console);
    Summary summary = new Summary(List.of(totals.finish(), findings));
    console.result("%s", "");
    summary.print(console);
    if (folder != null) {
      folder.write(summary);
      console.result("Results are in %s.", out);
    }
  }

  @Override
  public void close() throws IOException {
    if (folder != null) {
      folder.close();
    }
  }
}
