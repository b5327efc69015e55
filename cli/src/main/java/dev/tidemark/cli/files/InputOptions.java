package dev.tidemark.cli.files;

import dev.tidemark.cli.csv.ParseOptions;
import dev.tidemark.cli.terminal.Console;
import dev.tidemark.cli.terminal.Progress;
import dev.tidemark.job.settings.Keys;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.job.settings.UserError;
import dev.tidemark.operators.intake.Intake;
import dev.tidemark.operators.intake.Unselected;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import picocli.CommandLine.Mixin;

/** The options of every command that reads metrics from files. */
public final class InputOptions {
  @Mixin private ParseFlags dialect;
  @Mixin private ColumnOptions columns;

  public ParseOptions dialect(Settings settings) {
    return dialect.dialect(settings);
  }

  /**
   * Reads metrics and jobs, and warns of rejected rows.
   *
   * @throws UserError if a file can't be read, or no row can be used
   */
  public SampleTable read(
      List<Path> files, BatchOptions batch, Settings settings, Console console) {
    if (files.isEmpty() && !batch.hasJobs()) {
      throw new UserError(
          "Name a file of metrics, or of jobs with --jobs. A backtest also takes --prometheus URL.");
    }
    SampleTable table;
    Unselected unselected = new Unselected();
    try (Progress progress = console.progress("Reading", -1)) {
      table =
          SampleTable.of(
              out -> {
                Consumer<Intake> counted =
                    intake -> {
                      progress.advance();
                      if (intake instanceof Intake.Ignored ignored) {
                        unselected.add(ignored);
                      } else if (!(intake instanceof Intake.Heartbeat)) {
                        out.accept(intake);
                      }
                    };
                SampleFiles.read(
                    files, columns, dialect.dialect(settings), settings, counted, console);
                batch.read(dialect, settings, counted, console);
              });
    }
    InputValidator.refuseClashes(table);
    table = InputValidator.withoutStrays(table);
    Rejections rejections = new Rejections();
    table.rejected().forEach(rejections::add);
    rejections.warn(console);
    if (table.size() == 0 && unselected.count() > 0 && table.rejected().isEmpty()) {
      throw new UserError(unselected.advice());
    }
    if (table.size() == 0) {
      throw new UserError(
          "No usable "
              + (files.isEmpty()
                  ? "jobs."
                  : "samples in "
                      + files.stream().map(Path::toString).collect(Collectors.joining(", "))
                      + "."));
    }
    if (unselected.count() > 0) {
      console.note(
          String.format(
              Locale.ROOT,
              "%,d metrics that the mapping doesn't select were passed over.",
              unselected.count()));
    }
    InputValidator.checkCompleteness(table, console);
    InputValidator.warnIfCoarse(table, settings.get(Keys.STEP), console);
    return table;
  }
}
