package dev.tidemark.lab;

import dev.tidemark.cli.SettingsOptions;
import dev.tidemark.cli.files.BatchOptions;
import dev.tidemark.cli.files.InputOptions;
import dev.tidemark.cli.files.SampleFiles;
import dev.tidemark.cli.terminal.Console;
import dev.tidemark.cli.terminal.Table;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.lab.requests.RequestComparison;
import dev.tidemark.models.series.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "requests",
    description =
        "Compares the advice on CPU requests with the rules of Kubernetes' VPA and of KRR, on each series of a trace.")
final class RequestsCommand implements Callable<Integer> {
  private static final List<Double> EXCEEDANCES = List.of(0.04, 0.02, 0.01);

  @Spec private CommandSpec spec;

  @Parameters(arity = "1..*", paramLabel = "FILE", description = SampleFiles.HELP)
  private List<Path> files = new ArrayList<>();

  @Mixin private InputOptions reading;

  @Mixin private SettingsOptions options;

  @Override
  public Integer call() {
    Settings settings = options.load();
    Console console = Console.of(spec);
    RequestComparison comparison =
        RequestComparison.of(
            reading.read(files, new BatchOptions(), settings, console), settings, console);
    Table table =
        new Table(
            Stream.concat(
                    Stream.of("rule", "mean request", "exceeded"),
                    EXCEEDANCES.stream().map(share -> "request at " + Table.percent(share)))
                .toList());
    for (RequestComparison.Rule rule : RequestComparison.Rule.values()) {
      double mean = comparison.meanRequest(rule);
      table.add(
          Stream.concat(
                  Stream.of(
                      rule.name().toLowerCase(Locale.ROOT),
                      Words.number(mean),
                      Table.percent(comparison.exceedance(rule))),
                  EXCEEDANCES.stream()
                      .map(share -> Words.number(mean * comparison.factorFor(rule, share))))
              .toList());
    }
    table.print(console);
    console.result(
        "%nEach rule sets a request once a day. For equal exceedance, all of its requests are scaled by one factor.");
    return 0;
  }
}
