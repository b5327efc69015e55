package dev.tidemark.cli;

import static java.util.Objects.requireNonNull;

import dev.tidemark.cli.kafka.OutputConsumer;
import dev.tidemark.cli.kafka.TopicAdmin;
import dev.tidemark.cli.keda.ScaledObjects;
import dev.tidemark.cli.terminal.Console;
import dev.tidemark.job.records.DecisionRecord;
import dev.tidemark.job.records.Records;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.job.settings.UserError;
import dev.tidemark.models.series.Owner;
import dev.tidemark.models.series.Words;
import dev.tidemark.operators.outlet.Output;
import java.io.IOException;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "keda",
    description =
        "Prints a KEDA ScaledObject for each workload that has decisions. Give it the job's settings.")
final class KedaCommand implements Callable<Integer> {
  /** How many of the latest decisions are read. */
  private static final int HISTORY = 100_000;

  @Spec private CommandSpec spec;

  @Option(names = "--match", paramLabel = "GLOB", description = "The pools to print. Default: all.")
  private String match = "*";

  @Option(
      names = "--serve",
      paramLabel = "URL",
      description = "Where KEDA reaches serve. Default: ${DEFAULT-VALUE}.")
  private String serve = "http://tidemark-serve.tidemark.svc:8480";

  @Option(
      names = "--prometheus",
      paramLabel = "URL",
      description = "Where KEDA reaches Prometheus. Default: ${DEFAULT-VALUE}.")
  private String prometheus = "http://prometheus.monitoring.svc:9090";

  @Mixin private SettingsOptions options;

  @Override
  public Integer call() throws IOException {
    Settings settings = options.load();
    Console console = Console.of(spec);
    Map<String, DecisionRecord> byWorkload = new TreeMap<>();
    for (DecisionRecord decision : currentDecisions(settings)) {
      if (FilenameUtils.wildcardMatch(decision.pool(), match)) {
        ScaledObjects.obstacle(decision)
            .ifPresentOrElse(
                why -> console.warn("No ScaledObject for " + decision.pool() + ": " + why + "."),
                () -> add(decision, byWorkload));
      }
    }
    if (byWorkload.isEmpty()) {
      throw new UserError(
          "No workload that matches "
              + match
              + " has a current decision. serve's /api/pools lists the pools, and why any has none.");
    }
    console.result(
        "%s",
        new ScaledObjects(settings.policies(), StringUtils.stripEnd(serve, "/"), prometheus)
            .yaml(byWorkload.values())
            .strip());
    return 0;
  }

  private static void add(DecisionRecord decision, Map<String, DecisionRecord> byWorkload) {
    Owner workload = requireNonNull(decision.workload());
    String name = workload.namespace() + "/" + workload.name();
    DecisionRecord other = byWorkload.put(name, decision);
    if (other != null) {
      throw new UserError(
          Words.printable(
              "The pools "
                  + other.pool()
                  + " and "
                  + decision.pool()
                  + " are both "
                  + name
                  + ". Choose one cluster with --match."));
    }
  }

  /** Each pool's latest, unless that had expired by the time of the newest. */
  private static List<DecisionRecord> currentDecisions(Settings settings) {
    try (TopicAdmin topics = new TopicAdmin(settings)) {
      topics.requireOutputs();
    }
    Map<String, DecisionRecord> latest = new TreeMap<>();
    try (OutputConsumer outputs = new OutputConsumer(settings, List.of(Output.DECISIONS))) {
      for (BooleanSupplier caughtUp = outputs.skipToLatest(HISTORY, Output.DECISIONS);
          !caughtUp.getAsBoolean(); ) {
        outputs.poll(
            record ->
                Records.tryRead(record, DecisionRecord.class)
                    .ifPresent(decision -> latest.put(decision.pool(), decision)));
      }
    }
    Instant newest =
        latest.values().stream()
            .map(DecisionRecord::time)
            .max(Comparator.naturalOrder())
            .orElse(Instant.MIN);
    return latest.values().stream()
        .filter(decision -> !decision.validUntil().isBefore(newest))
        .toList();
  }
}
