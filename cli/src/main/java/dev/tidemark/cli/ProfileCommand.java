package dev.tidemark.cli;

import dev.tidemark.cli.batch.MassCountSection;
import dev.tidemark.cli.batch.ProfileSection;
import dev.tidemark.cli.files.JobFiles;
import dev.tidemark.cli.files.ParseFlags;
import dev.tidemark.cli.files.Rejections;
import dev.tidemark.cli.results.Summary;
import dev.tidemark.cli.terminal.Console;
import dev.tidemark.job.settings.BatchFile;
import dev.tidemark.job.settings.Keys;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.job.settings.UserError;
import dev.tidemark.models.batch.Job;
import dev.tidemark.models.profile.Classes;
import dev.tidemark.models.profile.Profile;
import dev.tidemark.operators.intake.Intake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "profile",
    description = "Characterises a batch workload, and saves its classes for the job.")
final class ProfileCommand implements Callable<Integer> {
  /** Bytes of heap for each job. */
  private static final int ROOM = 400;

  @Spec private CommandSpec spec;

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
  @Mixin private SettingsOptions options;

  @Override
  public Integer call() {
    Console console = Console.of(spec);
    Settings settings = options.load();
    List<Job> jobs = new ArrayList<>();
    Rejections rejections = new Rejections();
    MassCountSection disparities = new MassCountSection();
    dialect
        .jobFiles(
            settings,
            intake -> {
              if (intake instanceof Intake.Submitted submitted) {
                jobs.add(submitted.job());
                disparities.add(submitted.job());
              } else {
                rejections.add((Intake.Rejected) intake);
              }
              if (jobs.size() > Runtime.getRuntime().maxMemory() / ROOM) {
                throw new UserError(
                    intake.origin()
                        + ": this heap holds no more jobs. Give Java more, as in JAVA_OPTS=-Xmx8g, or profile part of the file.");
              }
            },
            disparities::add)
        .read(file);
    rejections.warn(console);
    if (jobs.isEmpty()) {
      throw new UserError("No usable jobs in " + file + ".");
    }
    jobs.sort(Job.ORDER);
    Classes classes = Classes.of(jobs, seed);
    Summary summary =
        new Summary(
            List.of(
                new ProfileSection(jobs, rejections.counts(), Profile.of(jobs, seed), classes),
                disparities.finish()));
    summary.saveWithPlots(out, "profile", settings.get(Keys.ZONE));
    try {
      Files.writeString(out.resolve("classes.yaml"), BatchFile.of(classes.classes()));

    } catch (IOException e) {
      throw UserError.of(out, e);
    }
    summary.print(console);
    console.result(
        "%nResults are in %s. To use the classes, set batch.classes=%s",
        out, out.resolve("classes.yaml"));
    return 0;
  }
}
