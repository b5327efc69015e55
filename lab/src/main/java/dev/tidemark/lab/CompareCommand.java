package dev.tidemark.lab;

import dev.tidemark.cli.backtest.results.Summary;
import dev.tidemark.cli.backtest.results.SummarySection;
import dev.tidemark.cli.commands.SettingsCommand;
import dev.tidemark.cli.inputs.files.BatchOptions;
import dev.tidemark.cli.inputs.files.InputOptions;
import dev.tidemark.cli.inputs.files.SampleFiles;
import dev.tidemark.cli.terminal.Console;
import dev.tidemark.cli.terminal.Progress;
import dev.tidemark.cli.terminal.Table;
import dev.tidemark.job.racann.Dl4jRacannBackend;
import dev.tidemark.job.settings.Options;
import dev.tidemark.job.settings.Parsers;
import dev.tidemark.job.settings.Setting;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.job.settings.UserError;
import dev.tidemark.lab.compare.Comparison;
import dev.tidemark.lab.compare.Split;
import dev.tidemark.lab.detectors.BaselineDetector;
import dev.tidemark.lab.detectors.DetectorComparison;
import dev.tidemark.lab.detectors.LabelledWindows;
import dev.tidemark.lab.nelson.ThesisModel;
import dev.tidemark.models.series.Sample;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "compare",
    description =
        "Scores models side by side: each learns from the first four fifths of the time, and is judged on the rest.")
final class CompareCommand extends SettingsCommand {
  private static final int FEWEST_TARGETS = 50;

  @Parameters(arity = "1..*", paramLabel = "FILE", description = SampleFiles.HELP)
  private List<Path> files;

  @Option(
      names = "--models",
      split = ",",
      paramLabel = "NAME",
      defaultValue = BenchmarkModels.ALL,
      description = "Default: ${DEFAULT-VALUE}.")
  private List<String> models;

  @Option(
      names = "--ahead",
      split = ",",
      paramLabel = "DURATION",
      defaultValue = "30m",
      description =
          "How far ahead to forecast, rounded up to whole steps. The thesis has 30m,1h,6h. Default: ${DEFAULT-VALUE}.")
  private List<String> ahead;

  @Option(
      names = "--targets",
      description =
          "At most about so many to learn from, and to be judged on, for each resource. Default: ${DEFAULT-VALUE}.")
  private int targets = 40_000;

  @Option(
      names = "--by-context",
      description = "Also print the errors of each resource, month and weekday.")
  private boolean byContext;

  @Option(
      names = "--epochs",
      description = "For tss, racann and dnn, in place of the thesis's 2000, 10 and 100.")
  private int epochs;

  @Option(
      names = "--without",
      split = ",",
      paramLabel = "ROW",
      description =
          "For those three: inputs to leave out, by their row in the thesis's table 1, from 1 to 12.")
  private Set<Integer> without = new HashSet<>();

  @Option(
      names = "--recursive",
      description = "For those three: learn one step, and reach further by feeding forecasts back.")
  private boolean recursive;

  @Option(names = "--rules", description = "For those three: also print influence and rules.")
  private boolean rules;

  @Option(
      names = "--windows",
      paramLabel = "FILE",
      description =
          "Compare anomaly detectors instead, on these labels: CSV with entity,start,end.")
  private @Nullable Path windows;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Save the figures and their plots in this folder.")
  private @Nullable Path out;

  @Mixin private InputOptions reading;

  @Override
  protected void run(Settings settings, Console console) throws Exception {
    if (targets < FEWEST_TARGETS
        || epochs < 0
        || without.stream().anyMatch(row -> row < 1 || row > 12)) {
      throw new UserError(
          "--targets must be at least "
              + FEWEST_TARGETS
              + ", --epochs positive, and each of --without from 1 to 12.");
    }
    BenchmarkModels contenders =
        new BenchmarkModels(settings, new ThesisModel.Variation(epochs, without, recursive), rules);
    models.forEach(contenders::named);
    List<Integer> steps =
        ahead.stream().map(text -> steps(text, settings.get(Options.STEP))).distinct().toList();
    Map<String, List<List<Sample>>> resources =
        Split.byResource(
            reading.read(files, new BatchOptions(), settings, console), settings.get(Options.STEP));
    Dl4jRacannBackend.prepare();
    List<SummarySection> sections = new ArrayList<>();
    if (windows != null) {
      DetectorComparison contest =
          new DetectorComparison(
              LabelledWindows.read(windows, reading.dialect(settings)), settings);
      try (Progress progress = console.progress("Detecting", BaselineDetector.values().length)) {
        resources.values().forEach(contest::watch);
        sections.add(contest.judge(progress::advance));
      }
    } else {
      try (Progress progress =
          console.progress("Comparing", (long) steps.size() * resources.size() * models.size())) {
        for (int horizon : steps) {
          sections.add(compare(contenders, resources, horizon, settings, console, progress));
        }
      }
    }
    Summary summary = new Summary(sections);
    summary.print(console);
    contenders.explained().forEach(line -> console.result("%s", line));
    if (out != null) {
      summary.saveWithPlots(out, "comparison", ZoneOffset.UTC);
      console.result("%nResults are in %s.", out);
    }
  }

  private static int steps(String text, Duration step) {
    return (int)
        Setting.option("--ahead", text, Parsers.duration("1s", "7d"))
            .plus(step)
            .minusMillis(1)
            .dividedBy(step);
  }

  private Comparison compare(
      BenchmarkModels contenders,
      Map<String, List<List<Sample>>> resources,
      int horizon,
      Settings settings,
      Console console,
      Progress progress)
      throws Exception {
    Comparison comparison =
        new Comparison(
            settings.get(Options.STEP).multipliedBy(horizon),
            settings.get(Options.QUANTILES),
            byContext);
    boolean any = false;
    for (Map.Entry<String, List<List<Sample>>> resource : resources.entrySet()) {
      Split split = Split.of(resource.getValue(), horizon, targets, settings);
      if (split.train().size() < FEWEST_TARGETS || split.test().isEmpty()) {
        console.warn(
            resource.getKey()
                + " is left out: after a day's warm-up it has too few values that vary.");
        continue;
      }
      any = true;
      console.note(
          String.format(
              Locale.ROOT,
              "%s: %,d targets to learn from and %,d to be judged on, from %s%s.",
              resource.getKey(),
              split.train().size(),
              split.test().size(),
              Instant.ofEpochMilli(split.cut()),
              split.available() * 4 / 5 >= targets
                  ? ", sampled from " + Table.whole((double) split.available())
                  : ""));
      for (String name : models) {
        comparison.run(name, contenders.named(name), split);
        progress.advance();
      }
    }
    if (!any) {
      throw new UserError(
          "There is too little data to compare models on. Give it two days or more.");
    }
    return comparison;
  }
}
