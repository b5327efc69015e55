package dev.tidemark.cli.inputs.files;

import static java.util.Objects.requireNonNullElse;

import dev.tidemark.cli.inputs.csv.DelimitedFile;
import dev.tidemark.cli.inputs.csv.ParseOptions;
import dev.tidemark.job.wire.SampleFields;
import dev.tidemark.operators.records.InputRecord;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Reads a log of Windows' Performance Monitor. Its first heading holds the zone, and the others a
 * host and a counter.
 */
record PerfmonReader(
    Path file, ColumnOptions options, ParseOptions dialect, Consumer<InputRecord> out) {
  /** The number is the minutes by which local time is behind UTC. */
  private static final Pattern FIRST_HEADING =
      Pattern.compile("(?i)\\(PDH-[CT]SV 4\\.0\\) .*\\((-?\\d{1,3})\\)");

  private static final Pattern COUNTER_PATH = Pattern.compile("\\\\\\\\([^\\\\]+)\\\\(.+)");

  /** Returns whether the file is one. */
  boolean read(String start) {
    Optional<DelimitedFile> log =
        DelimitedFile.find(
            file,
            start,
            names ->
                options.time == null
                    && names.size() > 1
                    && names.stream().anyMatch(FIRST_HEADING.asMatchPredicate()));
    log.ifPresent(this::readRows);
    return log.isPresent();
  }

  private void readRows(DelimitedFile log) {
    int timeColumn =
        IntStream.range(0, log.headings().size())
            .filter(column -> FIRST_HEADING.matcher(log.headings().get(column)).matches())
            .findFirst()
            .orElseThrow();
    int behind =
        Integer.parseInt(FIRST_HEADING.matcher(log.headings().get(timeColumn)).replaceFirst("$1"));
    ParseOptions inLogZone =
        new ParseOptions(
            ZoneOffset.ofTotalSeconds(-60 * behind),
            dialect.now(),
            requireNonNullElse(dialect.dateOrder(), ParseOptions.DateOrder.MDY),
            dialect.decimal(),
            dialect.origin());
    List<Matcher> paths = log.headings().stream().map(COUNTER_PATH::matcher).toList();
    // The last column may be the log's description.
    int[] columns =
        IntStream.range(0, paths.size()).filter(column -> paths.get(column).matches()).toArray();
    log.read(
        inLogZone,
        timeColumn,
        columns,
        row -> {
          long time = row.time(timeColumn);
          for (int column : columns) {
            if (!row.cell(column).isEmpty()) {
              row.emit(
                  out,
                  time,
                  new SampleFields(
                      paths.get(column).group(1),
                      paths.get(column).group(2),
                      row.number(column),
                      "",
                      options.defaultPool,
                      Map.of()));
            }
          }
        },
        out);
  }
}
