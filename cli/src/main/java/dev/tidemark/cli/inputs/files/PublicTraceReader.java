package dev.tidemark.cli.inputs.files;

import dev.tidemark.cli.inputs.csv.DelimitedFile;
import dev.tidemark.cli.inputs.csv.ParseOptions;
import dev.tidemark.job.wire.SampleFields;
import dev.tidemark.operators.records.InputRecord;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The layouts of two public archives: the Grid Workloads Archive's VMs, and Alibaba's machines. */
record PublicTraceReader(
    Path file, ColumnOptions options, ParseOptions dialect, Consumer<InputRecord> out) {
  /** Returns whether the file is one. */
  boolean read(String start) {
    Optional<DelimitedFile> alibaba =
        DelimitedFile.find(
            file,
            start,
            cells ->
                cells.size() == 9
                    && options.allows(ColumnOptions.Kind.ALIBABA)
                    && (options.format != null || cells.get(0).matches("m_\\d+"))
                    && cells.get(1).matches("[\\d.]+"));
    alibaba.ifPresent(sheet -> readAlibaba(sheet.withoutHeader()));
    if (alibaba.isPresent()) {
      return true;
    }
    Optional<DelimitedFile> gwa =
        DelimitedFile.find(
            file,
            start,
            names ->
                options.allows(ColumnOptions.Kind.GWA)
                    && gwa(names, "timestamp.*") >= 0
                    && gwa(names, "cpuusage(%|percent|pct)") >= 0);
    gwa.ifPresent(this::readGwa);
    return gwa.isPresent();
  }

  private static int gwa(List<String> names, String pattern) {
    return IntStream.range(0, names.size())
        .filter(at -> names.get(at).replaceAll("[^a-z%]", "").matches(pattern))
        .findFirst()
        .orElse(DelimitedFile.NONE);
  }

  private void readGwa(DelimitedFile sheet) {
    int time = gwa(sheet.names(), "timestamp.*");
    int[] at =
        Stream.of("cpuusage(%|percent|pct)", "memoryusage(kb)?", "memorycapacity.*")
            .mapToInt(pattern -> gwa(sheet.names(), pattern))
            .toArray();
    sheet.read(
        dialect,
        time,
        at,
        row -> {
          row.emit(
              out,
              row.time(time),
              new SampleFields(
                  options.entityOf(file),
                  "cpu",
                  row.number(at[0]),
                  "100",
                  options.defaultPool,
                  Map.of()));
          if (at[1] != DelimitedFile.NONE) {
            row.emit(
                out,
                row.time(time),
                new SampleFields(
                    options.entityOf(file),
                    "memory",
                    row.number(at[1]),
                    row.number(at[2]),
                    options.defaultPool,
                    Map.of()));
          }
        },
        out);
  }

  private void readAlibaba(DelimitedFile sheet) {
    Map<Integer, String> resources =
        new TreeMap<>(Map.of(2, "cpu", 3, "memory", 6, "network-in", 7, "network-out", 8, "disk"));
    sheet.read(
        dialect,
        DelimitedFile.NONE,
        new int[] {2, 3, 6, 7, 8},
        row -> {
          long at = dialect.sinceOrigin("the time", row.number(1));
          resources.forEach(
              (column, resource) -> {
                // The trace marks what is invalid with -1 and 101.
                if (!row.number(column).matches("|(-1|101)(\\.0*)?")) {
                  row.emit(
                      out,
                      at,
                      new SampleFields(
                          row.cell(0),
                          resource,
                          row.number(column),
                          "100",
                          options.defaultPool,
                          Map.of()));
                }
              });
        },
        out);
  }
}
