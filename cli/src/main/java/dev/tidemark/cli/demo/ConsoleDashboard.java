package dev.tidemark.cli.demo;

import dev.tidemark.cli.terminal.Console;
import dev.tidemark.cli.terminal.Table;
import dev.tidemark.job.records.AllocationRecord;
import dev.tidemark.job.records.AnomalyRecord;
import dev.tidemark.job.records.DecisionRecord;
import dev.tidemark.job.records.ForecastRecord;
import dev.tidemark.job.records.RecordCodec;
import dev.tidemark.models.series.DisplayFormat;
import dev.tidemark.models.series.SeriesKind;
import dev.tidemark.operators.records.OutputRecord;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The latest forecasts and decisions of a few series and pools, and new anomalies, as they come out
 * of Kafka.
 */
final class ConsoleDashboard {
  private static final int ROWS = 6;

  private final NavigableMap<String, OutputRecord> forecasts =
      new TreeMap<>(
          Comparator.comparing((String key) -> key.substring(key.lastIndexOf('/')))
              .thenComparing(Comparator.naturalOrder()));
  private final NavigableMap<String, OutputRecord> decisions = new TreeMap<>();
  private final Deque<OutputRecord> anomalies = new ArrayDeque<>();
  private @Nullable OutputRecord newest;
  private @Nullable OutputRecord allocation;
  private long shown;

  void accept(OutputRecord record) {
    switch (record.output()) {
      case FORECASTS -> {
        // A class of arrivals has its own step and horizon.
        if (!record.key().startsWith(SeriesKind.ARRIVALS.label()) || forecasts.isEmpty()) {
          newest = record;
        }
        if (!record.key().startsWith(SeriesKind.ARRIVALS.label())) {
          keep(forecasts, record);
        }
      }
      case DECISIONS -> keep(decisions, record);
      case ANOMALIES -> {
        anomalies.addLast(record);
        if (anomalies.size() > ROWS) {
          anomalies.removeFirst();
        }
      }
      case ALLOCATIONS -> allocation = record;
      default -> {}
    }
  }

  private static void keep(NavigableMap<String, OutputRecord> latest, OutputRecord record) {
    latest.put(record.key(), record);
    if (latest.size() > ROWS) {
      latest.pollLastEntry();
    }
  }

  /** The step of the newest forecast, in milliseconds since the epoch; 0 before the first. */
  long time() {
    return newest == null
        ? 0
        : RecordCodec.read(newest, ForecastRecord.class).time().toEpochMilli();
  }

  /** Prints the dashboard, unless this step has been shown. */
  void print(Console console) {
    if (time() <= shown) {
      return;
    }
    boolean first = shown == 0;
    shown = time();
    console.result(
        "%nForecasts from the step of %s, as middle (lowest to highest quantile):",
        Instant.ofEpochMilli(shown));
    printForecasts(console);
    printDecisions(console);
    // Those of the history are summed up elsewhere.
    if (!first) {
      printAnomalies(console);
    }
    anomalies.clear();
  }

  private void printDecisions(Console console) {
    for (OutputRecord record : decisions.values()) {
      DecisionRecord decision = RecordCodec.read(record, DecisionRecord.class);
      console.result(
          "  pool %s: %s (%s). %s",
          DisplayFormat.printable(decision.pool()),
          DisplayFormat.count(decision.units(), "unit"),
          decision.status(),
          DisplayFormat.printable(decision.reason()));
    }
    if (allocation != null) {
      AllocationRecord plan = RecordCodec.read(allocation, AllocationRecord.class);
      console.result(
          "  batch: %s at %s an hour; on demand they would cost %s",
          DisplayFormat.count(plan.totalInstances(), "instance"),
          DisplayFormat.number(plan.hourlyCost()),
          DisplayFormat.number(plan.onDemandCost()));
    }
  }

  private void printAnomalies(Console console) {
    for (OutputRecord record : anomalies) {
      AnomalyRecord anomaly = RecordCodec.read(record, AnomalyRecord.class);
      console.result(
          "  %s %s, %s: %s",
          anomaly.kind(), anomaly.state(), anomaly.printableName(), anomaly.reason());
    }
  }

  private void printForecasts(Console console) {
    Table table = null;
    for (OutputRecord record : forecasts.values()) {
      ForecastRecord forecast = RecordCodec.read(record, ForecastRecord.class);
      List<String> headings = new ArrayList<>(List.of("series", "actual"));
      List<String> cells =
          new ArrayList<>(
              List.of(forecast.printableName(), DisplayFormat.number(forecast.actual())));
      List<ForecastRecord.Horizon> horizons = forecast.horizons();
      for (int index : new TreeSet<>(List.of(0, horizons.size() / 2, horizons.size() - 1))) {
        headings.add("in " + Table.duration(horizons.get(index).horizon()));
        cells.add(band(horizons.get(index)));
      }
      table = table == null ? new Table().extend(headings.stream()) : table;
      table.add().extend(cells.stream());
    }
    if (table != null) {
      table.print(console);
    }
  }

  private static String band(ForecastRecord.Horizon horizon) {
    List<String> quantiles =
        horizon.quantiles().values().stream().sorted().map(DisplayFormat::number).toList();
    String middle =
        horizon.quantiles().containsKey("p50")
            ? DisplayFormat.number(horizon.quantile("p50"))
            : quantiles.get(quantiles.size() / 2);
    return middle + " (" + quantiles.get(0) + " to " + quantiles.get(quantiles.size() - 1) + ")";
  }
}
