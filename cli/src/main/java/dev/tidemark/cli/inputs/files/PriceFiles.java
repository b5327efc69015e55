package dev.tidemark.cli.inputs.files;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.cli.inputs.csv.DelimitedFile;
import dev.tidemark.cli.inputs.csv.ParseOptions;
import dev.tidemark.cli.inputs.csv.TextFiles;
import dev.tidemark.job.settings.UserError;
import dev.tidemark.job.wire.BadRecord;
import dev.tidemark.job.wire.BatchJson;
import dev.tidemark.job.wire.SampleFields;
import dev.tidemark.job.wire.Timestamps;
import dev.tidemark.models.spot.allocation.AllocatorInput;
import dev.tidemark.operators.records.InputRecord;
import dev.tidemark.operators.records.SourcePosition;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;

/**
 * Reads EC2's spot price history, as CSV or as the API's JSON. A type's price is that of its
 * cheapest zone, for Linux.
 */
final class PriceFiles {
  private static final List<String> COLUMNS =
      List.of("Timestamp", "InstanceType", "SpotPrice", "AvailabilityZone", "ProductDescription");

  private record Change(long time, String type, double price, String zone, SourcePosition origin) {}

  private final List<Change> changes = new ArrayList<>();

  private PriceFiles() {}

  /**
   * Passes on the prices in order of time.
   *
   * @param start if present, the history is moved to begin then
   */
  static void read(Path file, ParseOptions dialect, OptionalLong start, Consumer<InputRecord> out) {
    PriceFiles prices = new PriceFiles();
    String text = TextFiles.start(file);
    if (text.stripLeading().startsWith("{")) {
      prices.readJson(file, dialect, out);
    } else {
      prices.readSheet(
          DelimitedFile.find(
                  file,
                  text,
                  names -> names.containsAll(List.of("timestamp", "instancetype", "spotprice")))
              .orElseThrow(
                  () ->
                      new UserError(
                          file
                              + ": expected EC2's price history, with the columns Timestamp, InstanceType and SpotPrice, but "
                              + TextFiles.glimpse(text)
                              + ".")),
          dialect,
          out);
    }
    if (prices.changes.isEmpty()) {
      throw new UserError(file + ": no spot price for Linux/UNIX.");
    }
    prices.changes.sort(
        Comparator.comparingLong(Change::time)
            .thenComparing(Change::zone)
            .thenComparingDouble(Change::price));
    long shift = start.isPresent() ? start.getAsLong() - prices.changes.get(0).time : 0;
    Map<String, Map<String, Double>> zones = new HashMap<>();
    Map<List<Object>, InputRecord> quotes = new LinkedHashMap<>();
    for (Change change : prices.changes) {
      Map<String, Double> byZone = zones.computeIfAbsent(change.type, unused -> new HashMap<>());
      byZone.put(change.zone, change.price);
      quotes.put(
          List.of(change.time, change.type),
          new InputRecord.Quoted(
              new AllocatorInput.Terms(
                  change.time + shift,
                  change.type,
                  Collections.min(byZone.values()),
                  Double.NaN,
                  Double.NaN),
              change.origin));
    }
    quotes.values().forEach(out);
  }

  private void readSheet(DelimitedFile sheet, ParseOptions dialect, Consumer<InputRecord> out) {
    int[] at = COLUMNS.stream().mapToInt(sheet::column).toArray();
    sheet.read(
        dialect,
        at[0],
        new int[] {at[2]},
        row ->
            add(
                row.time(at[0]),
                row.cell(at[1]),
                row.number(at[2]),
                row.cell(at[3]),
                row.cell(at[4]),
                row.origin()),
        out);
  }

  private void readJson(Path file, ParseOptions dialect, Consumer<InputRecord> out) {
    SourcePosition origin = SourcePosition.line(file.toString(), 1);
    for (JsonNode entry : JsonFiles.tree(file).path("SpotPriceHistory")) {
      List<String> fields = COLUMNS.stream().map(name -> entry.path(name).asText("")).toList();
      try {
        add(
            Timestamps.parse(fields.get(0), dialect.zone(), dialect.now()),
            fields.get(1),
            fields.get(2),
            fields.get(3),
            fields.get(4),
            origin);
      } catch (BadRecord e) {
        out.accept(e.at(origin, entry.toString()));
      }
    }
  }

  private void add(
      long time, String type, String price, String zone, String product, SourcePosition origin)
      throws BadRecord {
    if (product.isEmpty() || product.startsWith("Linux/UNIX")) {
      changes.add(
          new Change(
              time,
              SampleFields.name("InstanceType", SampleFields.required("InstanceType", type)),
              BatchJson.within("SpotPrice", SampleFields.required("SpotPrice", price), 0, 1e9),
              zone,
              origin));
    }
  }
}
