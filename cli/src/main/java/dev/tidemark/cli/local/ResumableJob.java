package dev.tidemark.cli.local;

import dev.tidemark.cli.terminal.BackgroundTask;
import dev.tidemark.cli.terminal.CommandFailure;
import dev.tidemark.cli.terminal.Console;
import dev.tidemark.cli.terminal.StopSignal;
import dev.tidemark.job.TidemarkJob;
import dev.tidemark.job.kafka.LossReportingCommitter;
import dev.tidemark.job.settings.FlinkOptions;
import dev.tidemark.job.settings.Options;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.models.series.DisplayFormat;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.ExceptionUtils;

/** The job between its topics, on a cluster in this process, from the latest state in a folder. */
public final class ResumableJob implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(500);

  private final StateFolder state;
  private final Settings settings;
  private final Console console;
  private final Optional<Path> latest;
  private final LocalFlink flink;

  public ResumableJob(StateFolder state, Settings settings, Console console) throws Exception {
    this.state = state;
    this.settings = settings;
    this.console = console;
    latest = state.latest();
    state.deleteOutdatedCheckpoints();
    Configuration configuration = state.options(latest);
    List<String> unused = latest.map(path -> Savepoints.unused(path, settings)).orElse(List.of());
    if (!unused.isEmpty()) {
      console.warn(
          "No input needs "
              + String.join(" or ", unused)
              + " now, so that part of the saved state is dropped.");
      configuration.set(StateRecoveryOptions.SAVEPOINT_IGNORE_UNCLAIMED_STATE, true);
    }
    configuration.addAll(FlinkOptions.of(settings));
    flink = new LocalFlink(configuration);
  }

  /**
   * Runs until the job ends, or until it should stop and has saved its state.
   *
   * @param partitions of each input topic
   * @param companions whose end also stops the job
   */
  public void run(Map<String, Integer> partitions, StopSignal stop, List<BackgroundTask> companions)
      throws Exception {
    StreamExecutionEnvironment env = flink.environment();
    TidemarkJob.betweenTopics(env, settings, false, partitions, TidemarkJob.catalogue(settings));
    long lostBefore = LossReportingCommitter.lostInThisProcess();
    LocalJob job = flink.submit(env);
    console.result("Flink web UI  %s", flink.webUi());
    console.note(
        latest.map(path -> "Resuming from " + path + ".").orElse("Starting with no saved state."));
    console.note("Reading " + String.join(", ", partitions.keySet()) + ". Press Ctrl-C to stop.");

    try (BackgroundTask unused =
        new BackgroundTask(
            "watch", () -> new DependencyMonitor(settings, state.path(), console).watch(job))) {
      while (!job.isDone()
          && companions.stream().noneMatch(BackgroundTask::isDone)
          && !stop.await(POLL)) {
        Optional<Throwable> failure = job.newFailure();
        if (failure.isPresent()) {
          report(failure.get());
        }
      }
    }
    if (!job.isDone()) {
      console.note("Saving the state...");
      job.stopWithSavepoint(state.savepoints(), SavepointFormatType.NATIVE);
    }
    Map<String, Long> counts = job.await();
    console.result(
        "Stopped after %,d samples and %,d forecasts; %,d records were rejected, and %,d came late. The state is in %s.",
        counts.get("samples"),
        counts.get("forecasts"),
        counts.get("rejected"),
        counts.get("late"),
        settings.get(Options.STATE_DIR));
    for (BackgroundTask companion : companions) {
      companion.check();
    }
    long lost = LossReportingCommitter.lostInThisProcess() - lostBefore;
    if (lost > 0) {
      throw new CommandFailure(
          "Kafka aborted "
              + DisplayFormat.count(lost, "transaction")
              + " of output records, as logged above.");
    }
  }

  /** Ends the run on a failure that every restart would repeat. */
  private void report(Throwable failure) throws IOException {
    if (ExceptionUtils.findThrowable(failure, OutOfMemoryError.class).isPresent()) {
      throw CommandFailure.outOfHeap();
    }
    if (latest.isPresent()
        && DependencyMonitor.fullDisks(state.path()).isEmpty()
        && ExceptionUtils.findThrowableWithMessage(failure, "Could not restore").isPresent()
        && latest.equals(state.latest())) {
      throw state.damaged(latest.get(), CommandFailure.rootOf(failure));
    }
    console.warn("The job failed and is restarting: " + CommandFailure.rootOf(failure));
  }

  @Override
  public void close() throws IOException {
    flink.close();
  }
}
