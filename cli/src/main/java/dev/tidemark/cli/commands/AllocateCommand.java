package dev.tidemark.cli.commands;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.cli.terminal.Console;
import dev.tidemark.job.records.AllocationRecord;
import dev.tidemark.job.settings.CatalogueFile;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.job.settings.SpotOptions;
import dev.tidemark.job.settings.UserError;
import dev.tidemark.models.spot.allocation.Allocation;
import dev.tidemark.models.spot.allocation.AllocationProblem;
import dev.tidemark.models.spot.allocation.Annealing;
import dev.tidemark.models.spot.allocation.InstanceCatalogue;
import dev.tidemark.models.spot.batch.BatchJob;
import dev.tidemark.models.spot.batch.JobClass;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "allocate",
    description = "Solves one spot allocation, and prints it as the job would.")
final class AllocateCommand extends SettingsCommand {
  /** A job of the dissertation's table 4.3 has this many tasks. */
  private static final int EXAMPLE_TASKS = 100;

  @Parameters(
      arity = "0..1",
      paramLabel = "FILE",
      description =
          "YAML or JSON with a list of classes (name, cpu, memory, arrivals), and optionally of types. See docs/batch.md.")
  private @Nullable Path file;

  @Option(names = "--example", description = "Solve one job of each of the dissertation's classes.")
  private boolean example;

  @Override
  protected void run(Settings settings, Console console) {
    if (example == (file != null)) {
      throw new UserError("Give either a file or --example.");
    }
    InstanceCatalogue catalogue = SpotOptions.catalogue(settings);
    CatalogueFile scenario = file == null ? null : new CatalogueFile(file);
    AllocationProblem problem =
        new AllocationProblem(
            scenario == null
                ? JobClass.DISSERTATION.stream()
                    .map(classIndex -> CatalogueFile.demand(classIndex, EXAMPLE_TASKS, 0, 0))
                    .toList()
                : scenario.demands(),
            scenario != null && scenario.hasOffers() ? scenario.offers() : catalogue.offers(),
            catalogue.costModel());
    long oversize = 0;
    for (int classIndex = 0; classIndex < problem.classes(); classIndex++) {
      if (!problem.fits(classIndex)) {
        console.warn(
            "A task of "
                + problem.demands().get(classIndex).jobClass().name()
                + " fits no type, so all stay queued.");
        oversize += problem.tasks(classIndex);
      }
    }
    long window = BatchJob.windowEnd(System.currentTimeMillis()) + 1 - 2 * BatchJob.WINDOW;
    console.result(
        "%s",
        new String(
            AllocationRecord.write(
                    new Allocation(window, new Annealing().solve(problem), oversize, false))
                .json(),
            UTF_8));
  }
}
