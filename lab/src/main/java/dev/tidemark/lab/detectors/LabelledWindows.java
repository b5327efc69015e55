package dev.tidemark.lab.detectors;

import dev.tidemark.cli.inputs.csv.DelimitedFile;
import dev.tidemark.cli.inputs.csv.ParseOptions;
import dev.tidemark.cli.inputs.csv.TextFiles;
import dev.tidemark.job.settings.UserError;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.operators.records.InputRecord;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Labelled anomalies, from a CSV file with the columns entity, start and end. */
public record LabelledWindows(Map<String, List<Window>> byEntity) {
  /** Both ends are included. */
  public record Window(long first, long last) {}

  public static LabelledWindows read(Path file, ParseOptions dialect) {
    Map<String, List<Window>> windows = new HashMap<>();
    String start = TextFiles.start(file);
    DelimitedFile sheet =
        DelimitedFile.find(
                file, start, names -> names.containsAll(List.of("entity", "start", "end")))
            .orElseThrow(
                () ->
                    new UserError(
                        file
                            + ": expected a header with the columns entity, start, end, but "
                            + TextFiles.glimpse(start)
                            + "."));
    sheet.read(
        dialect,
        sheet.column("start"),
        new int[0],
        row ->
            windows
                .computeIfAbsent(row.cell(sheet.column("entity")), unused -> new ArrayList<>())
                .add(new Window(row.time(sheet.column("start")), row.time(sheet.column("end")))),
        refused -> {
          throw new UserError(refused.origin() + ": " + ((InputRecord.Rejected) refused).reason());
        });
    windows.values().forEach(ofEntity -> ofEntity.sort(Comparator.comparingLong(Window::first)));
    return new LabelledWindows(windows);
  }

  public void requireAnyOf(Collection<SeriesKey> series) {
    if (series.stream().noneMatch(key -> byEntity.containsKey(key.name()))) {
      throw new UserError("No window names an entity that the files have.");
    }
  }

  /** In milliseconds, in order of time. */
  public List<Window> of(SeriesKey series) {
    return byEntity.getOrDefault(series.name(), List.of());
  }
}
