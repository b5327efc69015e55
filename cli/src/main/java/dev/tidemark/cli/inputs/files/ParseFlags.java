package dev.tidemark.cli.inputs.files;

import dev.tidemark.cli.inputs.csv.ParseOptions;
import dev.tidemark.job.settings.Options;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.models.spot.batch.BatchJob;
import dev.tidemark.operators.records.InputRecord;
import java.time.Instant;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that settle what a file leaves open. */
public final class ParseFlags {
  @Option(
      names = "--date-order",
      paramLabel = "dmy|mdy",
      description =
          "Whether 02/03/2026 has its day or its month first, where the file doesn't show it.")
  private ParseOptions.@Nullable DateOrder dateOrder;

  @Option(
      names = "--decimal",
      paramLabel = "comma|point",
      description = "The decimal mark, where the file doesn't show it.")
  private ParseOptions.@Nullable Decimal decimal;

  @Option(
      names = "--origin",
      paramLabel = "INSTANT",
      description = "Time zero of Alibaba's tables. Default: ${DEFAULT-VALUE}.")
  private Instant origin = Instant.parse("2018-01-01T00:00:00Z");

  @Option(
      names = "--machine-memory",
      paramLabel = "GIB",
      description =
          "The machine that memory in Alibaba's batch tables is a share of. Default: ${DEFAULT-VALUE}.")
  private double machineMemory = 100;

  ParseOptions dialect(Settings settings) {
    return new ParseOptions(
        settings.get(Options.ZONE), System.currentTimeMillis(), dateOrder, decimal, origin);
  }

  public JobFiles jobFiles(
      Settings settings,
      Consumer<InputRecord> out,
      BiConsumer<BatchJob, JobFiles.Details> details) {
    return new JobFiles(dialect(settings), machineMemory, out, details);
  }
}
