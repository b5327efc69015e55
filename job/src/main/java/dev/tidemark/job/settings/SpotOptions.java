package dev.tidemark.job.settings;

import dev.tidemark.models.spot.allocation.CostModel;
import dev.tidemark.models.spot.allocation.InstanceCatalogue;
import dev.tidemark.models.spot.allocation.InstanceType;
import dev.tidemark.models.spot.batch.JobClass;
import java.nio.file.Path;

/** The settings of batch jobs and their instances. */
public final class SpotOptions {
  /** The format of a topic of jobs. */
  public static final String JOBS = "jobs";

  /** The format of a topic of market updates. */
  public static final String MARKET = "market";

  static final SettingRegistry DECLARED = new SettingRegistry();

  public static final Setting<Path> CLASSES =
      DECLARED.declare(
          "batch.classes",
          "",
          Path::of,
          "The file of job classes that `profile` saves. By default the dissertation's three; `backtest` and `demo` profile the first day.");
  private static final Setting<Path> CATALOGUE =
      DECLARED.declare(
          "batch.catalogue",
          "",
          Path::of,
          "The file of instance types. By default the dissertation's six.");
  private static final Setting<Double> WAITING =
      DECLARED.declare(
          "batch.waiting-cost",
          "100",
          Parsers.number(0, 1e9),
          "What a queued task costs for an hour, in the prices' currency. A task is left queued only where an instance would cost more.");
  private static final Setting<Double> INTERRUPTION =
      DECLARED.declare(
          "batch.interruption-cost",
          "2",
          Parsers.number(0, 1e6),
          "What losing a spot instance costs, in hours of its on-demand price.");
  private static final Setting<Double> FLOOR =
      DECLARED.declare(
          "batch.on-demand-floor",
          "0",
          Parsers.number(0, 1),
          "Least share of each class's tasks on on-demand instances.");
  private static final Setting<Double> CAP =
      DECLARED.declare(
          "batch.type-cap",
          "1",
          Parsers.number(0, 1),
          "Greatest share of each class's tasks on one type's spot instances.");

  private SpotOptions() {}

  public static boolean hasJobs(Settings settings) {
    return settings.inputOf(JOBS).isPresent();
  }

  /** Reads the files that the settings name. */
  public static InstanceCatalogue catalogue(Settings settings) {
    return new InstanceCatalogue(
        settings
            .find(CLASSES)
            .map(file -> new CatalogueFile(file).classes())
            .orElse(JobClass.DISSERTATION),
        settings
            .find(CATALOGUE)
            .map(file -> new CatalogueFile(file).offers())
            .orElse(InstanceType.DISSERTATION),
        new CostModel(
            settings.get(WAITING),
            settings.get(INTERRUPTION),
            settings.get(FLOOR),
            settings.get(CAP)));
  }
}
