package dev.tidemark.lab;

import dev.tidemark.cli.commands.SettingsCommand;
import dev.tidemark.cli.inputs.files.BatchOptions;
import dev.tidemark.cli.inputs.files.InputOptions;
import dev.tidemark.cli.inputs.files.PreResampler;
import dev.tidemark.cli.inputs.files.SampleFiles;
import dev.tidemark.cli.inputs.files.SampleTable;
import dev.tidemark.cli.terminal.Console;
import dev.tidemark.cli.terminal.Progress;
import dev.tidemark.job.settings.Options;
import dev.tidemark.job.settings.Parsers;
import dev.tidemark.job.settings.Setting;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.lab.detectors.LabelledWindows;
import dev.tidemark.lab.score.TraceRun;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "score",
    description =
        "Runs the job's models over a trace, and scores their forecasts, decisions and alarms as docs/results.md does.")
final class ScoreCommand extends SettingsCommand {
  @Parameters(arity = "1..*", paramLabel = "FILE", description = SampleFiles.HELP)
  private List<Path> files = new ArrayList<>();

  @Option(
      names = "--windows",
      paramLabel = "FILE",
      description = "Labelled anomalies: CSV with entity,start,end.")
  private @Nullable Path windows;

  @Option(
      names = "--within",
      paramLabel = "DURATION",
      description = "How far from a labelled event an alarm may be. Default: ${DEFAULT-VALUE}.")
  private String within = "2h";

  @Mixin private InputOptions reading;

  @Override
  protected void run(Settings settings, Console console) {
    Duration slack = Setting.option("--within", within, Parsers.duration("0", "7d"));
    Optional<LabelledWindows> labels =
        Optional.ofNullable(windows)
            .map(file -> LabelledWindows.read(file, reading.dialect(settings)));
    SampleTable table =
        PreResampler.plain(
            reading.read(files, new BatchOptions(), settings, console), settings.get(Options.STEP));
    labels.ifPresent(known -> known.requireAnyOf(table.series()));
    TraceRun run;
    try (Progress progress = console.progress("Scoring", table.size())) {
      run = new TraceRun(table, settings, progress);
    }
    run.printForecastsAndCapacity(console);
    labels.ifPresent(known -> run.printAnomalies(known, slack, console));
  }
}
