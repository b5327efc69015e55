package dev.tidemark.cli.demo;

import dev.tidemark.cli.backtest.results.AnomalyAndRuleSection;
import dev.tidemark.cli.backtest.results.ResultFolder;
import dev.tidemark.cli.backtest.results.RunStatsSection;
import dev.tidemark.cli.backtest.results.Summary;
import dev.tidemark.cli.inputs.files.SampleTable;
import dev.tidemark.cli.server.LiveState;
import dev.tidemark.cli.terminal.Console;
import dev.tidemark.job.records.RejectedRecord;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.operators.records.OutputRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Passes the demo's output records to the terminal, the live page and the folder of results. */
final class DemoResults implements AutoCloseable {
  final ConsoleDashboard dashboard = new ConsoleDashboard();
  final AnomalyAndRuleSection findings = new AnomalyAndRuleSection();
  final RunStatsSection totals;
  final LiveState liveState;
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

  void accept(OutputRecord record) {
    totals.count(record);
    findings.accept(record);
    dashboard.accept(record);
    liveState.accept(record);
    if (folder != null) {
      folder.write(record);
    }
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
    if (out != null) {
      summary.save(out, "summary");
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
