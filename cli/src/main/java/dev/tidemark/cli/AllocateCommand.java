package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.cli.terminal.Console;
import dev.tidemark.job.records.AllocationRecord;
import dev.tidemark.job.settings.BatchFile;
import dev.tidemark.job.settings.BatchKeys;
import dev.tidemark.job.settings.UserError;
import dev.tidemark.models.batch.Job;
import dev.tidemark.models.batch.JobClass;
import dev.tidemark.models.spot.Allocation;
import dev.tidemark.models.spot.Annealing;
import dev.tidemark.models.spot.Catalogue;
import dev.tidemark.models.spot.Problem;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "allocate",
    description = "Solves one spot allocation, and prints it as the job would.")
final class AllocateCommand implements Callable<Integer> {
  /** A job of the dissertation's table 4.3 has this many tasks. */
  private static final int EXAMPLE_TASKS = 100;

  @Spec private CommandSpec spec;

  @Parameters(
      arity = "0..1",
      paramLabel = "FILE",
      description =
          "YAML or JSON with a list of classes (name, cpu, memory, arrivals), and optionally of types. See docs/batch.md.")
  private @Nullable Path file;

  @Option(names = "--example", description = "Solve one job of each of the dissertation's classes.")
  private boolean example;

  @Mixin private SettingsOptions options;

  @Override
  public Integer call() {
    if (example == (file != null)) {
      throw new UserError("Give either a file or --example.");
    }
    Console console = Console.of(spec);
    Catalogue catalogue = BatchKeys.catalogue(options.load());
    BatchFile scenario = file == null ? null : new BatchFile(file);
    Problem problem =
        new Problem(
            scenario == null
                ? JobClass.DISSERTATION.stream()
                    .map(own -> BatchFile.demand(own, EXAMPLE_TASKS, 0, 0))
                    .toList()
                : scenario.demands(),
            scenario != null && scenario.hasOffers() ? scenario.offers() : catalogue.offers(),
            catalogue.preferences());
    long oversize = 0;
    for (int own = 0; own < problem.classes(); own++) {
      if (!problem.fits(own)) {
        console.warn(
            "A task of "
                + problem.demands().get(own).jobClass().name()
                + " fits no type, so all stay queued.");
        oversize += problem.tasks(own);
      }
    }
    long window = Job.windowEnd(System.currentTimeMillis()) + 1 - 2 * Job.WINDOW;
    console.result(
        "%s",
        new String(
            AllocationRecord.write(
                    new Allocation(window, new Annealing().solve(problem), oversize, false))
                .json(),
            UTF_8));
    return 0;
  }
}
