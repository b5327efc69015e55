package dev.tidemark.cli.inputs.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tidemark.cli.inputs.csv.DelimitedFile;
import dev.tidemark.cli.inputs.csv.ParseOptions;
import dev.tidemark.cli.inputs.csv.Row;
import dev.tidemark.cli.inputs.csv.TextFiles;
import dev.tidemark.job.settings.UserError;
import dev.tidemark.job.wire.BadRecord;
import dev.tidemark.job.wire.BatchJson;
import dev.tidemark.job.wire.SampleFields;
import dev.tidemark.models.spot.batch.BatchJob;
import dev.tidemark.operators.records.InputRecord;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Reads batch jobs: Tidemark's CSV and JSON Lines, and Alibaba's batch tables. */
public final class JobFiles {
  public static final String HELP =
      "Batch jobs as CSV (timestamp,cpu,memory[,duration,count]) or JSON Lines, or an Alibaba batch table; plain or gzipped.";

  private static final List<String> REQUIRED = List.of("timestamp", "cpu", "memory");

  /**
   * Where one of Alibaba's tables has what.
   *
   * @param cpuScale cores for a CPU of 1
   * @param memoryScale machines for a memory of 1
   */
  private record Layout(
      int start,
      int end,
      int status,
      int count,
      int cpu,
      int memory,
      int job,
      double cpuScale,
      double memoryScale) {}

  /**
   * By their number of columns: tasks and instances of 2017, and of 2018. An instance has only its
   * mean use.
   */
  private static final Map<Integer, Layout> ALIBABA =
      Map.of(
          8, new Layout(0, 1, 5, 4, 6, 7, 2, 0.01, 1),
          12, new Layout(0, 1, 5, DelimitedFile.NONE, 9, 11, 2, 1, 1),
          9, new Layout(5, 6, 4, 1, 7, 8, 2, 0.01, 0.01),
          14, new Layout(5, 6, 4, DelimitedFile.NONE, 10, 12, 2, 0.01, 0.01));

  /**
   * What some files say besides.
   *
   * @param group the job that a task belongs to; empty if unknown
   * @param usedCpu NaN if unknown
   */
  public record Details(String group, double usedCpu, double usedMemory) {}

  private final ParseOptions dialect;
  private final double machineMemory;
  private final Consumer<InputRecord> out;
  private final BiConsumer<BatchJob, Details> details;

  /** For Alibaba's tables, whose memory is a share of a machine of so many GiB. */
  public JobFiles(
      ParseOptions dialect,
      double machineMemory,
      Consumer<InputRecord> out,
      BiConsumer<BatchJob, Details> details) {
    this.dialect = dialect;
    this.machineMemory = machineMemory;
    this.out = out;
    this.details = details;
  }

  public void read(Path file) {
    String start = TextFiles.start(file);
    if (start.stripLeading().startsWith("{")) {
      TextFiles.lines(
          file,
          (line, origin) ->
              out.accept(
                  BatchJson.readJob(line.getBytes(UTF_8), origin, dialect.zone(), dialect.now())));
      return;
    }
    Optional<DelimitedFile> tidemarkCsv =
        DelimitedFile.find(file, start, names -> names.containsAll(REQUIRED));
    if (tidemarkCsv.isPresent()) {
      readOwn(tidemarkCsv.get());
      return;
    }
    DelimitedFile alibaba =
        DelimitedFile.find(file, start, JobFiles::isAlibaba)
            .orElseThrow(
                () ->
                    new UserError(
                        file
                            + ": expected a header with the columns "
                            + String.join(", ", REQUIRED)
                            + ", or one of Alibaba's batch tables, but "
                            + TextFiles.glimpse(start)
                            + "."));
    readAlibaba(alibaba.withoutHeader(), requireNonNull(ALIBABA.get(alibaba.headings().size())));
  }

  private static boolean isAlibaba(List<String> cells) {
    Layout layout = ALIBABA.get(cells.size());
    return layout != null
        && cells
            .get(layout.status)
            .matches("terminated|waiting|running|failed|ready|cancelled|interr?upted");
  }

  private void readOwn(DelimitedFile sheet) {
    int time = sheet.column("timestamp");
    int[] columns =
        Stream.of("cpu", "memory", "duration", "count", "used-cpu", "used-memory")
            .mapToInt(sheet::column)
            .toArray();
    sheet.read(
        dialect,
        time,
        columns,
        row ->
            accept(
                row,
                BatchJson.job(
                    row.time(time),
                    row.number(columns[0]),
                    row.number(columns[1]),
                    row.number(columns[2]),
                    row.number(columns[3])),
                new Details(
                    "",
                    BatchJson.within("used-cpu", row.number(columns[4]), 0, 1e6),
                    BatchJson.within("used-memory", row.number(columns[5]), 0, 1e6))),
        out);
  }

  private void readAlibaba(DelimitedFile sheet, Layout layout) {
    sheet.read(
        dialect,
        DelimitedFile.NONE,
        new int[] {layout.cpu, layout.memory},
        row -> {
          if (!row.cell(layout.status).equalsIgnoreCase("Terminated")) {
            throw new BadRecord(
                "unfinished",
                "the status is " + BadRecord.quote(row.cell(layout.status)) + ", not Terminated");
          }
          long start = dialect.sinceOrigin("the start", row.number(layout.start));
          long end = dialect.sinceOrigin("the end", row.number(layout.end));
          accept(
              row,
              BatchJson.job(
                  start,
                  scaled("cpu", row.number(layout.cpu), layout.cpuScale),
                  scaled("memory", row.number(layout.memory), layout.memoryScale * machineMemory),
                  String.valueOf((end - start) / 1000.0),
                  row.number(layout.count)),
              new Details(row.cell(layout.job), Double.NaN, Double.NaN));
        },
        out);
  }

  private static String scaled(String field, String text, double scale) throws BadRecord {
    return String.valueOf(scale * SampleFields.number(field, SampleFields.required(field, text)));
  }

  private void accept(Row row, BatchJob job, Details more) {
    out.accept(new InputRecord.Submitted(job, row.origin()));
    details.accept(job, more);
  }
}
