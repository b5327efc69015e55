package dev.tidemark.cli.backtest.batch;

import dev.tidemark.cli.inputs.files.SampleSequence;
import dev.tidemark.cli.terminal.Console;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.job.settings.SpotOptions;
import dev.tidemark.models.series.DisplayFormat;
import dev.tidemark.models.spot.allocation.InstanceCatalogue;
import dev.tidemark.models.spot.batch.BatchJob;
import dev.tidemark.models.spot.profile.JobClassClustering;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The catalogue for a sample sequence's jobs. */
public final class CatalogueChooser {
  private static final long PROFILED = Duration.ofDays(1).toMillis();

  private CatalogueChooser() {}

  /** None if it has no jobs. Unless the settings name classes, they are found in its first day. */
  public static Optional<InstanceCatalogue> of(
      SampleSequence input, Settings settings, Console console) {
    List<BatchJob> jobs = input.jobs();
    if (jobs.isEmpty()) {
      return Optional.empty();
    }
    InstanceCatalogue catalogue = SpotOptions.catalogue(settings);
    List<BatchJob> tooLarge = jobs.stream().filter(job -> !catalogue.fits(job)).toList();
    if (!tooLarge.isEmpty()) {
      console.warn(
          String.format(
              Locale.ROOT,
              "%,d of %,d jobs fit no instance type, such as one of %s cores and %s GiB. Allocations count them as oversize. Name larger types with batch.catalogue.",
              tooLarge.size(),
              jobs.size(),
              DisplayFormat.number(tooLarge.get(0).cpu()),
              DisplayFormat.number(tooLarge.get(0).memory())));
    }
    List<BatchJob> first =
        jobs.stream()
            .takeWhile(job -> job.time() < jobs.get(0).time() + PROFILED)
            .filter(catalogue::fits)
            .toList();
    return Optional.of(
        settings.find(SpotOptions.CLASSES).isPresent() || first.isEmpty()
            ? catalogue
            : catalogue.withClasses(JobClassClustering.of(first, 1).classes()));
  }
}
