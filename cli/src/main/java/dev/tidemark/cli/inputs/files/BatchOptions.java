package dev.tidemark.cli.inputs.files;

import dev.tidemark.cli.terminal.Console;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.job.settings.SpotOptions;
import dev.tidemark.job.settings.UserError;
import dev.tidemark.models.spot.allocation.AllocatorInput;
import dev.tidemark.models.spot.allocation.InstanceType;
import dev.tidemark.operators.records.InputRecord;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that add batch jobs and spot prices to the metrics. */
public final class BatchOptions {
  @Option(names = "--jobs", paramLabel = "FILE", description = JobFiles.HELP + " May be repeated.")
  private List<Path> jobs = new ArrayList<>();

  @Option(
      names = "--prices",
      paramLabel = "FILE",
      description = "EC2's spot price history, as CSV or JSON.")
  private @Nullable Path prices;

  @Option(
      names = "--shift-prices",
      description = "Move the price history so that it starts with the first job.")
  private boolean shift;

  public boolean hasJobs() {
    return !jobs.isEmpty();
  }

  void read(ParseFlags dialect, Settings settings, Consumer<InputRecord> out, Console console) {
    if (prices != null && jobs.isEmpty()) {
      throw new UserError("--prices needs --jobs.");
    }
    LongSummaryStatistics times = new LongSummaryStatistics();
    JobFiles reader =
        dialect.jobFiles(
            settings,
            out.andThen(
                input -> {
                  if (input instanceof InputRecord.Submitted) {
                    times.accept(input.eventTime());
                  }
                }),
            (job, details) -> {});
    jobs.forEach(reader::read);
    if (prices != null && times.getCount() > 0) {
      Set<String> types =
          SpotOptions.catalogue(settings).offers().stream()
              .map(InstanceType::type)
              .collect(Collectors.toSet());
      AtomicInteger used = new AtomicInteger();
      PriceFiles.read(
          prices,
          dialect.dialect(settings),
          shift ? OptionalLong.of(times.getMin()) : OptionalLong.empty(),
          input -> {
            if (!(input instanceof InputRecord.Quoted quoted)) {
              out.accept(input);
            } else if (quoted.update() instanceof AllocatorInput.Terms terms
                && terms.time() <= times.getMax()
                && types.contains(terms.type())) {
              used.incrementAndGet();
              out.accept(input);
            }
          });
      if (used.get() == 0) {
        console.warn(
            prices
                + " has no price of a catalogue's type from before the last job. See --shift-prices and the setting batch.catalogue.");
      }
    }
  }
}
