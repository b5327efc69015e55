package dev.tidemark.cli.commands;

import dev.tidemark.cli.backtest.batch.MassCountSection;
import dev.tidemark.cli.backtest.batch.ProfileSection;
import dev.tidemark.cli.backtest.results.Summary;
import dev.tidemark.cli.inputs.files.JobFiles;
import dev.tidemark.cli.inputs.files.ParseFlags;
import dev.tidemark.cli.inputs.files.Rejections;
import dev.tidemark.cli.terminal.Console;
import dev.tidemark.job.settings.CatalogueFile;
import dev.tidemark.job.settings.Options;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.job.settings.UserError;
import dev.tidemark.models.spot.batch.BatchJob;
import dev.tidemark.models.spot.profile.JobClassClustering;
import dev.tidemark.models.spot.profile.WorkloadProfile;
import dev.tidemark.operators.records.InputRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "profile",
    description = "Characterises a batch workload, and saves its classes for the job.")
final class ProfileCommand extends SettingsCommand {
  /** Bytes of heap for each job. */
  private static final int ROOM = 400;

  @Parameters(paramLabel = "FILE", description = JobFiles.HELP)
  private Path file;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "The folder for classes.yaml and the findings. Default: ${DEFAULT-VALUE}.")
  private Path out = Path.of("tidemark-profile");

  @Option(
      names = "--seed",
      description = "Of the sample that is clustered. Default: ${DEFAULT-VALUE}.")
  private long seed = 1;

  @Mixin private ParseFlags dialect;

  @Override
  protected void run(Settings settings, Console console) {
    List<BatchJob> jobs = new ArrayList<>();
    Rejections rejections = new Rejections();
    MassCountSection disparities = new MassCountSection();
    dialect
        .jobFiles(
            settings,
            input -> {
              if (input instanceof InputRecord.Submitted submitted) {
                jobs.add(submitted.job());
                disparities.add(submitted.job());
              } else {
                rejections.add((InputRecord.Rejected) input);
              }
              if (jobs.size() > Runtime.getRuntime().maxMemory() / ROOM) {
                throw new UserError(
                    input.origin()
                        + ": this heap holds no more jobs. Give Java more, as in JAVA_OPTS=-Xmx8g, or profile part of the file.");
              }
            },
            disparities::add)
        .read(file);
    rejections.warn(console);
    if (jobs.isEmpty()) {
      throw new UserError("No usable jobs in " + file + ".");
    }
    jobs.sort(BatchJob.ORDER);
    JobClassClustering classes = JobClassClustering.of(jobs, seed);
    Summary summary =
        new Summary(
            List.of(
                new ProfileSection(
                    jobs, rejections.counts(), WorkloadProfile.of(jobs, seed), classes),
                disparities.finish()));
    summary.saveWithPlots(out, "profile", settings.get(Options.ZONE));
    try {
      Files.writeString(out.resolve("classes.yaml"), CatalogueFile.of(classes.classes()));

    } catch (IOException e) {
      throw UserError.of(out, e);
    }
    summary.print(console);
    console.result(
        "%nResults are in %s. To use the classes, set batch.classes=%s",
        out, out.resolve("classes.yaml"));
  }
}
