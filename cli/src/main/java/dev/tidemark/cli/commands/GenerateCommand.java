package dev.tidemark.cli.commands;

import static java.util.Objects.requireNonNull;

import dev.tidemark.cli.inputs.files.SampleCsvWriter;
import dev.tidemark.cli.terminal.Console;
import dev.tidemark.cli.terminal.Progress;
import dev.tidemark.job.settings.Options;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.job.settings.UserError;
import dev.tidemark.models.series.Sample;
import dev.tidemark.models.series.synthetic.Fleet;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "generate",
    description =
        "Writes a seeded synthetic fleet as CSV: CPU and memory of machines in four pools.")
final class GenerateCommand extends SettingsCommand {

  @Option(
      names = "--out",
      required = true,
      paramLabel = "FILE",
      description = "The file to write; gzipped if it ends in .gz.")
  private Path out;

  @Option(
      names = "--machines",
      defaultValue = "12",
      paramLabel = "N",
      description = "Machines, each with two series (default ${DEFAULT-VALUE}).")
  private int machines;

  @Option(
      names = "--days",
      defaultValue = "14",
      paramLabel = "N",
      description = "Days of data (default ${DEFAULT-VALUE}).")
  private int days;

  @Option(
      names = "--start",
      defaultValue = "2025-03-03",
      paramLabel = "DATE",
      description = "The first day, in UTC (default ${DEFAULT-VALUE}).")
  private LocalDate start;

  @Option(
      names = "--seed",
      defaultValue = "1",
      paramLabel = "N",
      description = "The same seed gives the same file (default ${DEFAULT-VALUE}).")
  private long seed;

  @Override
  protected void run(Settings settings, Console console) {
    if (machines < 1 || machines > 1_000_000 || days < 1 || days > 3650) {
      throw new UserError("--machines must be from 1 to 1,000,000, and --days from 1 to 3,650.");
    }
    long step = settings.get(Options.STEP).toMillis();
    long from = start.atStartOfDay(ZoneOffset.UTC).toInstant().toEpochMilli();
    long steps = Duration.ofDays(days).toMillis() / step;
    Fleet fleet = new Fleet(machines, seed);
    long samples = 0;
    try (SampleCsvWriter csv = new SampleCsvWriter(out);
        Progress progress = console.progress("Generating", steps)) {
      for (long i = 0; i < steps; i++) {
        for (Sample sample : fleet.next(from + i * step, step)) {
          csv.write(sample);
          samples++;
        }
        progress.advance();
      }
    } catch (IOException e) {
      throw UserError.of(out, e);
    } catch (UncheckedIOException e) {
      throw UserError.of(out, requireNonNull(e.getCause()));
    }
    console.result(
        "Wrote %,d synthetic samples of %,d series to %s.", samples, fleet.series(), out);
  }
}
