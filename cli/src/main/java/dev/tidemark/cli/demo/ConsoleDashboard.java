package dev.tidemark.cli.demo;

import dev.tidemark.cli.terminal.Console;
import dev.tidemark.cli.terminal.Table;
import dev.tidemark.job.records.AllocationRecord;
import dev.tidemark.job.records.AnomalyRecord;
import dev.tidemark.job.records.DecisionRecord;
import dev.tidemark.job.records.ForecastRecord;
import dev.tidemark.job.records.Records;
import dev.tidemark.models.series.Kind;
import dev.tidemark.models.series.Words;
import dev.tidemark.operators.outlet.Outgoing;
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

  private final NavigableMap<String, Outgoing> forecasts =
      new TreeMap<>(
          Comparator.comparing((String key) -> key.substring(key.lastIndexOf('/')))
              .thenComparing(Comparator.naturalOrder()));
  private final NavigableMap<String, Outgoing> decisions = new TreeMap<>();
  private final Deque<Outgoing> anomalies = new ArrayDeque<>();
  private @Nullable Outgoing newest;
  private @Nullable Outgoing allocation;
  private long shown;

  void accept(Outgoing record) {
    switch (record.output()) {
      case FORECASTS -> {
        // A class of arrivals has its own step and horizon.
        if (!record.key().startsWith(Kind.ARRIVALS.label()) || forecasts.isEmpty()) {
          newest = record;
        }
        if (!record.key().startsWith(Kind.ARRIVALS.label())) {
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

  private static void keep(NavigableMap<String, Outgoing> latest, Outgoing record) {
    latest.put(record.key(), record);
    if (latest.size() > ROWS) {
      latest.pollLastEntry();
    }
  }

  /** The step of the newest forecast, in milliseconds since the epoch; 0 before the first. */
  long time() {
    return newest == null ? 0 : Records.read(newest, ForecastRecord.class).time().toEpochMilli();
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
    for (Outgoing record : decisions.values()) {
      DecisionRecord decision = Records.read(record, DecisionRecord.class);
      console.result(
          "  pool %s: %s (%s). %s",
          Words.printable(decision.pool()),
          Words.count(decision.units(), "unit"),
          decision.status(),
          Words.printable(decision.reason()));
    }
    if (allocation != null) {
      AllocationRecord plan = Records.read(allocation, AllocationRecord.class);
      console.result(
          "  batch: %s at %s an hour; on demand they would cost %s",
          Words.count(plan.totalInstances(), "instance"),
          Words.number(plan.hourlyCost()),
          Words.number(plan.onDemandCost()));
    }
  }

  private void printAnomalies(Console console) {
    for (Outgoing record : anomalies) {
      AnomalyRecord anomaly = Records.read(record, AnomalyRecord.class);
      console.result(
          "  %s %s, %s: %s",
          anomaly.kind(), anomaly.state(), anomaly.printableName(), anomaly.reason());
    }
  }

  private void printForecasts(Console console) {
    Table table = null;
    for (Outgoing record : forecasts.values()) {
      ForecastRecord forecast = Records.read(record, ForecastRecord.class);
      List<String> headings = new ArrayList<>(List.of("series", "actual"));
      List<String> cells =
          new ArrayList<>(List.of(forecast.printableName(), Words.number(forecast.actual())));
      List<ForecastRecord.Horizon> horizons = forecast.horizons();
      for (int index : new TreeSet<>(List.of(0, horizons.size() / 2, horizons.size() - 1))) {
        headings.add("in " + Table.duration(horizons.get(index).horizon()));
        cells.add(band(horizons.get(index)));
      }
      table = table == null ? new Table(headings) : table;
      table.add(cells);
    }
    if (table != null) {
      table.print(console);
    }
  }

  private static String band(ForecastRecord.Horizon horizon) {
    List<String> quantiles =
        horizon.quantiles().values().stream().sorted().map(Words::number).toList();
    String middle =
        horizon.quantiles().containsKey("p50")
            ? Words.number(horizon.quantile("p50"))
            : quantiles.get(quantiles.size() / 2);
    return middle + " (" + quantiles.get(0) + " to " + quantiles.get(quantiles.size() - 1) + ")";
  }
}
