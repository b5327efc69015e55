package dev.tidemark.lab;

import dev.tidemark.cli.commands.SettingsCommand;
import dev.tidemark.cli.terminal.Console;
import dev.tidemark.cli.terminal.Progress;
import dev.tidemark.cli.terminal.Table;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.job.settings.UserError;
import dev.tidemark.job.wire.BadRecord;
import dev.tidemark.lab.loop.ClosedLoop;
import dev.tidemark.lab.loop.Hpa;
import dev.tidemark.lab.loop.Service;
import dev.tidemark.lab.loop.Services;
import dev.tidemark.lab.loop.Trace;
import dev.tidemark.models.series.DisplayFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "loop",
    description =
        "Simulates four days of Deployments that obey Tidemark, beside the same under Kubernetes' HPA.")
final class LoopCommand extends SettingsCommand {
  private static final int JUDGED_FROM = Services.MINUTES / 2;

  @Parameters(paramLabel = "SERVICE", description = "The services to run. Default: all.")
  private List<String> names = new ArrayList<>();

  @Option(
      names = "--delivery",
      paramLabel = "MINUTES",
      description =
          "From the end of a step until the autoscaler has its decision. Default: ${DEFAULT-VALUE}.")
  private int delivery = 1;

  @Option(names = "--reactive", description = "Adds the ScaledObject's reactive trigger.")
  private boolean reactive;

  @Option(names = "--seed", description = "Of the traffic. Default: ${DEFAULT-VALUE}.")
  private long seed = 1;

  @Override
  protected void run(Settings given, Console console) throws BadRecord {

    if (delivery < 0) {
      throw new UserError("--delivery can't be negative.");
    }
    ClosedLoop loop =
        new ClosedLoop(
            given.withDefault("inputs." + given.inputs().get(0) + ".mapping", "kubernetes"),
            delivery,
            reactive);
    List<Service> services = chosen();
    Table table =
        new Table(
            "service", "pods", "short", "peak", "HPA's pods", "short", "peak", "best HPA's pods");
    try (Progress progress = console.progress("Simulating", services.size())) {
      for (Service service : services) {
        Trace ours = loop.run(service, Services.MINUTES);
        table
            .add()
            .extend(
                Stream.of(
                        List.of(service.name()),
                        cells(ours),
                        cells(Hpa.usual(service, Services.MINUTES)),
                        List.of(
                            DisplayFormat.number(
                                Hpa.bestPods(
                                    service,
                                    Services.MINUTES,
                                    JUDGED_FROM,
                                    ours.shortMinutes(JUDGED_FROM)))))
                    .flatMap(List::stream));
        progress.advance();
      }
    }
    table.print(console);
    console.result(
        "%nMean pods and short minutes are of the last two days. The HPA's target is 70%%.%nThe best HPA has the target and window that take the fewest pods while short no more often than Tidemark.");
  }

  private List<Service> chosen() {
    List<Service> all = Services.standard(seed);
    List<String> known = all.stream().map(Service::name).toList();
    if (!known.containsAll(names)) {
      throw new UserError("The services are " + String.join(", ", known) + ".");
    }
    return all.stream()
        .filter(service -> names.isEmpty() || names.contains(service.name()))
        .toList();
  }

  private static List<String> cells(Trace trace) {
    return List.of(
        DisplayFormat.number(trace.meanPods(JUDGED_FROM)),
        String.valueOf(trace.shortMinutes(JUDGED_FROM)),
        String.valueOf(trace.peakPods()));
  }
}
