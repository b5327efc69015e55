package dev.tidemark.lab;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.cli.SettingsOptions;
import dev.tidemark.cli.results.Section;
import dev.tidemark.cli.terminal.Console;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.job.settings.UserError;
import dev.tidemark.lab.benchmark.PerSample;
import dev.tidemark.lab.benchmark.ServeLatency;
import dev.tidemark.lab.benchmark.StateFixtures;
import dev.tidemark.lab.benchmark.Throughput;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "benchmark",
    description =
        "Measures speed beside Random Cut Forest, the state of a series, and throughput beside a job that only passes records through.")
final class BenchmarkCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(names = "--json", description = "Print one JSON object.")
  private boolean json;

  @Option(
      names = "--series",
      description = "In the run from Kafka to Kafka. Default: ${DEFAULT-VALUE}.")
  private int series = 10_000;

  @Option(names = "--steps", description = "Of that run. Default: ${DEFAULT-VALUE}.")
  private int steps = 288;

  @Option(
      names = "--only-throughput",
      description = "Leave out the comparison with Random Cut Forest.")
  private boolean onlyThroughput;

  @Option(
      names = "--scaling",
      description =
          "Instead, run the job with those series and with ten times as many, for a quarter of the steps. Give it 6 GB of heap.")
  private boolean scaling;

  @Option(
      names = "--serve",
      description =
          "Instead, time an autoscaler's requests to serve while 5,000 pools are scraped.")
  private boolean serve;

  @Mixin private SettingsOptions options;

  @Override
  public Integer call() throws Exception {
    Settings settings = options.load();
    Console console = Console.of(spec);
    if (series < 100 || steps < 8) {
      throw new UserError("It needs at least 100 series and 8 steps.");
    }
    ObjectNode figures = JsonNodeFactory.instance.objectNode();
    if (serve) {
      new ServeLatency().measure(settings, figures);
    } else {
      measureJob(settings, console, figures);
    }
    if (json) {
      console.result("%s", figures);
    } else {
      figures.forEachEntry((name, figure) -> console.result("%-28s %s", name, figure));
    }
    return 0;
  }

  private void measureJob(Settings settings, Console console, ObjectNode figures) throws Exception {
    if (!onlyThroughput && !scaling) {
      console.note("Timing one sample...");
      Map<String, Double> micros = PerSample.measure();
      Section.put(
          figures,
          "speedOverRcf",
          requireNonNull(micros.get("rcf")) / requireNonNull(micros.get("tidemark")));
      micros.forEach((name, time) -> Section.put(figures, name + "MicrosPerSample", time));
    }
    console.note("Running from Kafka to Kafka...");
    StateFixtures templates = new StateFixtures();
    figures
        .put("stateBytesPerSeries", Math.round(templates.bytesPerSeries()))
        .put("stateBytesPerCohort", templates.bytesPerCohort());
    if (scaling) {
      scale(templates, settings, figures);
    } else {
      try (Throughput input = new Throughput(templates, series, steps, settings)) {
        Throughput.Run job = input.tidemark();
        double passed = input.passThrough(job.recordBytes()).samplesPerSecond();
        Section.put(figures, "throughputOverPassThrough", job.samplesPerSecond() / passed);
        describe(job, series, figures);
        figures.put("passThroughPerSecond", Math.round(passed));
      }
    }
  }

  private void scale(StateFixtures templates, Settings given, ObjectNode figures) throws Exception {
    // Live, each step is checkpointed once. At a fixed interval the larger run would have ten
    // times as many for each step, so they are kept out of the steps' time and measured apart.
    Settings settings =
        given
            .withDefault("flink.execution.checkpointing.interval", "1h")
            .withDefault("flink.execution.checkpointing.min-pause", "1h");
    Throughput.Run small = alone(templates, series, steps, settings);
    Throughput.Run large = alone(templates, 10 * series, steps / 4, settings);
    describe(small, series, figures);
    describe(large, 10 * series, figures.putObject("tenfold"));
    Section.put(
        figures, "timeForTenfold", 10 * small.samplesPerSecond() / large.samplesPerSecond());
  }

  private static Throughput.Run alone(
      StateFixtures templates, int series, int steps, Settings settings) throws Exception {
    try (Throughput input = new Throughput(templates, series, steps, settings)) {
      return input.tidemark();
    }
  }

  private static void describe(Throughput.Run run, int series, ObjectNode figures) {
    figures
        .put("series", series)
        .put("samplesPerSecond", Math.round(run.samplesPerSecond()))
        .put("checkpointBytes", run.checkpointBytes())
        .put("checkpointMillis", run.checkpointMillis());
    Section.put(figures, "secondsPerStep", series / run.samplesPerSecond());
  }
}
