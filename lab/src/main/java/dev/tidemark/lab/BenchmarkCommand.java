package dev.tidemark.lab;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.cli.backtest.results.Summary;
import dev.tidemark.cli.commands.SettingsCommand;
import dev.tidemark.cli.terminal.Console;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.job.settings.UserError;
import dev.tidemark.lab.benchmark.CatchUp;
import dev.tidemark.lab.benchmark.DeployedRuns;
import dev.tidemark.lab.benchmark.LiveSteps;
import dev.tidemark.lab.benchmark.PerSample;
import dev.tidemark.lab.benchmark.RunFigures;
import dev.tidemark.lab.benchmark.SeededFleet;
import dev.tidemark.lab.benchmark.ServeLatency;
import dev.tidemark.lab.benchmark.StateFixtures;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "benchmark",
    description =
        "Measures speed beside Random Cut Forest, the state and heap of a series, and throughput, live and catching up, beside a job that only passes records through.")
final class BenchmarkCommand extends SettingsCommand {
  /** Java compiles the job during the first 30 or so, at 10,000 series on two cores. */
  private static final int LIVE_STEPS = 72;

  @Option(names = "--json", description = "Print one JSON object.")
  private boolean json;

  @Option(
      names = "--series",
      description =
          "In the runs from Kafka to Kafka; the heap is measured with 20 times as many. Default: ${DEFAULT-VALUE}.")
  private int series = 10_000;

  @Option(
      names = "--steps",
      description = "Of the catch-up; a live run has at most 72. Default: ${DEFAULT-VALUE}.")
  private int steps = 288;

  @Option(names = "--only-throughput", description = "Measure only the state and the catch-up.")
  private boolean onlyThroughput;

  @Option(
      names = "--scaling",
      description =
          "Instead, run the job with those series and with ten times as many, for a quarter of the steps. Give it 8 GB of heap.")
  private boolean scaling;

  @Option(
      names = "--serve",
      description =
          "Instead, time an autoscaler's requests to serve while 5,000 pools are scraped.")
  private boolean serve;

  @Option(
      names = "--live",
      description = "Instead, measure only the live pair, with this JVM's heap and options.")
  private boolean live;

  @Option(names = "--live-alone", hidden = true)
  private boolean liveAlone;

  @Override
  protected void run(Settings settings, Console console) throws Exception {
    if (series < 100 || steps < 6) {
      throw new UserError("It needs at least 100 series and 6 steps.");
    }
    if (Stream.of(onlyThroughput || scaling, serve, live).filter(chosen -> chosen).count() > 1) {
      throw new UserError("--serve and --live each go with no other choice of what to measure.");
    }
    ObjectNode figures = JsonNodeFactory.instance.objectNode();
    if (serve) {
      new ServeLatency().measure(settings, figures);
    } else if (live || liveAlone) {
      measureLive(settings, figures);
    } else {
      measureJob(settings, console, figures);
    }
    Summary.rounded(figures);
    if (json) {
      console.result("%s", figures);
    } else {
      figures.forEachEntry((name, figure) -> console.result("%-28s %s", name, figure));
    }
  }

  private void measureJob(Settings settings, Console console, ObjectNode figures) throws Exception {
    if (!onlyThroughput && !scaling) {
      console.note("Timing one sample...");
      Map<String, Double> micros = PerSample.measure();
      figures.put(
          "speedOverRcf",
          requireNonNull(micros.get("rcf")) / requireNonNull(micros.get("tidemark")));
      micros.forEach((name, time) -> figures.put(name + "MicrosPerSample", time));
    }
    console.note("Running from Kafka to Kafka...");
    StateFixtures templates = new StateFixtures();
    figures
        .put("stateBytesPerSeries", Math.round(templates.bytesPerSeries()))
        .put("stateBytesPerCohort", templates.bytesPerCohort());
    if (scaling) {
      scale(templates, settings, figures);
    } else {
      try (SeededFleet fleet = new SeededFleet(templates, series, settings)) {
        CatchUp input = new CatchUp(fleet, steps);
        RunFigures job = input.tidemark();
        double passed = input.passThrough(job.recordBytes()).samplesPerSecond();
        figures.put("throughputOverPassThrough", job.samplesPerSecond() / passed);
        job.addTo(figures.put("series", series));
        figures.put("passThroughPerSecond", Math.round(passed));
      }
      if (!onlyThroughput) {
        new DeployedRuns(series, settingsArguments(), console).measure(steps, figures);
      }
    }
  }

  private void measureLive(Settings settings, ObjectNode figures) throws Exception {
    try (SeededFleet fleet = new SeededFleet(new StateFixtures(), series, settings)) {
      LiveSteps input = new LiveSteps(fleet, Math.min(steps, LIVE_STEPS));
      RunFigures job = input.tidemark();
      ObjectNode row = figures.putObject("live").put("series", series);
      job.addTo(row);
      if (!liveAlone) {
        double passed = input.passThrough(job.recordBytes()).samplesPerSecond();
        row.put("passThroughPerSecond", Math.round(passed));
        figures.put("liveOverPassThrough", job.samplesPerSecond() / passed);
      }
    }
  }

  private void scale(StateFixtures templates, Settings given, ObjectNode figures) throws Exception {
    // Live, each step is checkpointed once. At a fixed interval the larger run would have ten
    // times as many for each step, so they are kept out of the steps' time and measured apart.
    Settings settings = SeededFleet.checkpointedOnDemand(given);
    RunFigures small = alone(templates, series, steps, settings);
    RunFigures large = alone(templates, 10 * series, steps / 4, settings);
    small.addTo(figures.put("series", series));
    large.addTo(figures.putObject("tenfold").put("series", 10 * series));
    figures.put("timeForTenfold", large.secondsPerStep() / small.secondsPerStep());
  }

  private static RunFigures alone(StateFixtures templates, int series, int steps, Settings settings)
      throws Exception {
    try (SeededFleet fleet = new SeededFleet(templates, series, settings)) {
      return new CatchUp(fleet, steps).tidemark();
    }
  }
}
