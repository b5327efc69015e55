package dev.tidemark.lab.benchmark;

import dev.tidemark.cli.inputs.topics.InputProducer;
import dev.tidemark.job.settings.Options;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.models.series.Measurement;
import dev.tidemark.models.series.Sample;
import dev.tidemark.operators.records.InputRecord;
import dev.tidemark.operators.records.SourcePosition;
import java.util.Map;
import java.util.function.IntFunction;

/** A job that reads a full topic, with one sample for each series and step. */
public final class CatchUp {
  private static final String TOPIC = "catch-up";

  /** They move time past the last step that is counted. */
  private static final int CLOSING_STEPS = 2;

  private final SeededFleet fleet;
  private final Settings settings;
  private final long total;

  public CatchUp(SeededFleet fleet, int steps) {
    this.fleet = fleet;
    settings = fleet.withInput(TOPIC);
    total = (long) fleet.series * steps;
    try (InputProducer feed = new InputProducer(settings, Map.of(Options.OWN_FORMAT, TOPIC))) {
      for (IntFunction<Measurement> step : fleet.nextSteps(steps + CLOSING_STEPS)) {
        for (int i = 0; i < fleet.series; i++) {
          feed.send(
              new InputRecord.Accepted(
                  new Sample(WarmFleet.key(i), step.apply(i)), SourcePosition.line("", 0)));
        }
      }
    }
  }

  public RunFigures tidemark() throws Exception {
    try (CountedJob job = CountedJob.tidemark(settings, fleet.savepoint)) {
      return time(job);
    }
  }

  public RunFigures passThrough(int recordBytes) throws Exception {
    try (CountedJob job = CountedJob.passThrough(settings, recordBytes)) {
      return time(job);
    }
  }

  /** The first half of the steps lets Java compile its code, and isn't timed. */
  private RunFigures time(CountedJob job) throws InterruptedException {
    job.await(0, total / 2);
    long start = System.nanoTime();
    long before = job.forecasts();
    job.await(0, total);
    double seconds = (System.nanoTime() - start) / 1e9;
    double steps = (double) (job.forecasts() - before) / fleet.series;
    return RunFigures.of(fleet.series, seconds / steps, job, job.checkpoint());
  }
}
