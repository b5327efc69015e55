package dev.tidemark.cli.serve;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.cli.dashboard.DashboardModel;
import dev.tidemark.cli.dashboard.PoolCharts;
import dev.tidemark.cli.dashboard.Resolution;
import dev.tidemark.cli.records.AnomalyRecord;
import dev.tidemark.cli.records.ForecastRecord;
import dev.tidemark.cli.records.Records;
import dev.tidemark.job.settings.Keys;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.models.capacity.Policies;
import dev.tidemark.models.series.Kind;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.operators.outlet.Outgoing;
import dev.tidemark.operators.outlet.Output;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The latest state of the output topics. Any thread may use it. */
public final class LiveState {

  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;
  private static final int MOST_FORECASTS = 10_000;

  private final Policies policies;

  private final DashboardModel dashboard;
  private final Map<String, ForecastRecord> poolForecasts = new LinkedHashMap<>();
  private final OpenIncidents incidents = new OpenIncidents();
  private long unreadable;
  private volatile boolean ready;

  public LiveState(Settings settings) {
    policies = settings.policies();
    dashboard =
        new DashboardModel(
            Resolution.live(
                settings.get(Keys.STEP).toMillis(),
                Collections.max(settings.horizons()).toMillis()),
            settings,
            true);
  }

  /** Takes a record. One that isn't Tidemark's is counted, and changes nothing else. */
  public synchronized void accept(Outgoing outgoing) {
    try {
      dashboard.accept(outgoing);
      if (outgoing.output() == Output.FORECASTS) {
        keepIfOfPool(Records.read(outgoing, ForecastRecord.class));
      } else if (outgoing.output() == Output.ANOMALIES) {
        incidents.accept(Records.read(outgoing, AnomalyRecord.class));
      }
    } catch (IllegalArgumentException | ArithmeticException e) {
      unreadable++;
    }
  }

  private void keepIfOfPool(ForecastRecord forecast) {
    if (!forecast.pool().isEmpty()) {
      String key = new SeriesKey(Kind.POOL, forecast.pool(), forecast.resource()).id();
      poolForecasts.remove(key);
      poolForecasts.put(key, forecast);
      if (poolForecasts.size() > MOST_FORECASTS) {
        poolForecasts.remove(poolForecasts.keySet().iterator().next());
      }
    }
  }

  /** Says that the decisions which were there at the start have been read. */
  public void markReady() {
    ready = true;
  }

  boolean isReady() {
    return ready;
  }

  synchronized Optional<PoolCharts.Pool> pool(String name) {
    return Optional.ofNullable(dashboard.pools().all().get(name));
  }

  /** The pools whose resources all say that they decide nothing, and why. */
  synchronized Map<String, String> withoutDecisions() {
    Map<String, String> reasons = new TreeMap<>();
    poolForecasts.values().stream()
        .collect(Collectors.groupingBy(ForecastRecord::pool))
        .forEach(
            (name, forecasts) -> {
              long newest =
                  forecasts.stream()
                      .mapToLong(forecast -> forecast.time().toEpochMilli())
                      .max()
                      .orElseThrow();
              if (forecasts.stream().noneMatch(forecast -> forecast.noDecision().isEmpty())
                  && pool(name).filter(pool -> pool.isValidAt(newest)).isEmpty()) {
                reasons.put(
                    name,
                    forecasts.stream()
                        .sorted(Comparator.comparing(ForecastRecord::resource))
                        .map(ForecastRecord::noDecision)
                        .distinct()
                        .collect(Collectors.joining("; ")));
              }
            });
    return reasons;
  }

  synchronized JsonNode poolList(long now) {
    Map<String, ObjectNode> rows = new TreeMap<>();
    dashboard
        .pools()
        .all()
        .forEach(
            (name, pool) ->
                rows.put(
                    name,
                    JSON.objectNode()
                        .put("pool", name)
                        .put("status", pool.latest().status())
                        .put("units", pool.latest().units())
                        .put("time", pool.latest().time().toString())
                        .put("valid", pool.isValidAt(now))
                        .put("reason", pool.latest().reason())));
    withoutDecisions()
        .forEach(
            (name, reason) ->
                rows.put(
                    name,
                    JSON.objectNode()
                        .put("pool", name)
                        .put("status", "no-decision")
                        .put("reason", reason)));
    return JSON.arrayNode().addAll(rows.values());
  }

  synchronized ObjectNode view(long now) {
    return dashboard.json().put("now", now);
  }

  synchronized Optional<ObjectNode> series(String name) {
    return dashboard.series(name);
  }

  synchronized Gauges gauges(long now) {
    // A forecast is exported for as long as a decision from its step would hold.
    List<ForecastRecord> fresh =
        poolForecasts.values().stream()
            .filter(
                forecast ->
                    now
                        <= forecast
                            .time()
                            .plus(policies.of(forecast.pool()).validity())
                            .toEpochMilli())
            .toList();
    return new Gauges(dashboard.pools().all(), fresh, incidents, unreadable, now);
  }
}
