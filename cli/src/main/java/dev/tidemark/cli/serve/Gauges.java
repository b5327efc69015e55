package dev.tidemark.cli.serve;

import dev.tidemark.cli.dashboard.Page;
import dev.tidemark.cli.dashboard.PoolCharts;
import dev.tidemark.cli.records.AnomalyRecord;
import dev.tidemark.cli.records.DecisionRecord;
import dev.tidemark.cli.records.ForecastRecord;
import dev.tidemark.models.anomaly.Anomaly;
import dev.tidemark.models.capacity.Decision;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The Prometheus metrics of one moment. A decision that is too old gives no units, rather than
 * wrong ones.
 */
final class Gauges {
  private static final int MOST_INCIDENTS = 50;

  private final Map<String, GaugeSnapshot.Builder> gauges = new TreeMap<>();

  Gauges(
      Map<String, PoolCharts.Pool> pools,
      Collection<ForecastRecord> forecasts,
      OpenIncidents incidents,
      long unreadable,
      long now) {
    pools.forEach((name, pool) -> addPool(Labels.of("pool", name), pool, now));
    forecasts.forEach(this::addForecast);
    addOpenAnomalies(incidents.episodesByKind());
    addIncidents(incidents.all());
    add(
        "unreadable_records",
        "Records in the output topics that aren't Tidemark's.",
        Labels.EMPTY,
        (double) unreadable);
  }

  private void addPool(Labels labels, PoolCharts.Pool pool, long now) {
    add(
        "pool_decision_age_seconds",
        "Since the start of the step of the last decision.",
        labels,
        (now - pool.time()) / 1000.0);
    add(
        "pool_decision_valid",
        "1 until the last decision's validUntil, and then 0.",
        labels,
        pool.isValidAt(now) ? 1 : 0);
    if (pool.isValidAt(now)) {
      addDecision(labels, pool.latest());
      add(
          "pool_shortfall_units",
          "Present demand beyond the decided units that have had time to start.",
          labels,
          pool.shortfall());
    }
  }

  private void addDecision(Labels labels, DecisionRecord decision) {
    add("pool_units", "The units that the pool should have.", labels, decision.units());
    add("pool_needed_units", "The same, before limits and delays.", labels, decision.neededUnits());
    add("pool_load_units", "Present demand for the busiest resource.", labels, decision.load());
    add(
        "pool_saturated",
        "1 while most members are at their limit, so that demand is higher than it shows.",
        labels,
        decision.saturated() ? 1 : 0);
    add(
        "pool_growth_stopped",
        "1 while the pool may not grow, because more members haven't helped.",
        labels,
        decision.status().equals(Decision.Status.GROWTH_STOPPED.label()) ? 1 : 0);
    add(
        "pool_compliance_ratio",
        "The recent share of steps that the decisions covered.",
        labels,
        decision.compliance());
  }

  private void addForecast(ForecastRecord forecast) {
    for (ForecastRecord.Horizon point : forecast.horizons()) {
      for (String level : point.quantiles().keySet()) {
        add(
            "pool_forecast",
            "A quantile of the pool's demand, in its own unit.",
            Labels.of(
                "pool",
                forecast.pool(),
                "resource",
                forecast.resource(),
                "horizon",
                point.horizon().toString(),
                "level",
                level),
            point.quantile(level));
      }
    }
  }

  private void addIncidents(List<OpenIncidents.Incident> open) {
    add("open_incidents", "Incidents that have an open episode.", Labels.EMPTY, open.size());
    // The oldest are kept, so that no alert resolves while its incident goes on. Trends last for
    // days, and would crowd out the rest.
    open.stream()
        .collect(
            Collectors.partitioningBy(
                incident -> incident.first().kind().equals(Anomaly.Type.TREND.label())))
        .values()
        .forEach(
            group ->
                group.stream()
                    .limit(MOST_INCIDENTS)
                    .forEach(
                        incident ->
                            add(
                                "incident_episodes",
                                "The open episodes of an incident, with its first one as labels.",
                                labelsOf(incident.first()),
                                incident.episodes())));
  }

  private static Labels labelsOf(AnomalyRecord first) {
    Map<String, String> labels = new TreeMap<>();
    new TreeMap<>(Objects.requireNonNullElse(first.labels(), Map.<String, String>of()))
        .forEach(
            (name, value) ->
                labels.putIfAbsent("label_" + name.replaceAll("\\W", "_"), String.valueOf(value)));
    labels.putAll(
        Map.of(
            "incident",
            first.incident(),
            "service",
            first.service(),
            "resource",
            first.resource(),
            "kind",
            first.kind(),
            "reason",
            first.reason(),
            "chart",
            Page.chartOf(first)));
    return Labels.of(List.copyOf(labels.keySet()), List.copyOf(labels.values()));
  }

  private void addOpenAnomalies(Map<String, Long> open) {
    Arrays.stream(Anomaly.Type.values()).forEach(type -> open.putIfAbsent(type.label(), 0L));
    open.forEach(
        (kind, count) ->
            add(
                "open_anomalies",
                "Episodes that have opened and not closed.",
                Labels.of("kind", kind),
                (double) count));
  }

  private void add(String name, String help, Labels labels, double value) {
    if (!Double.isNaN(value)) {
      gauges
          .computeIfAbsent(
              name, unused -> GaugeSnapshot.builder().name("tidemark_" + name).help(help))
          .dataPoint(new GaugeSnapshot.GaugeDataPointSnapshot(value, labels, null));
    }
  }

  byte[] text() throws IOException {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    PrometheusTextFormatWriter.create()
        .write(
            text,
            new MetricSnapshots(
                gauges.values().stream()
                    .<MetricSnapshot>map(GaugeSnapshot.Builder::build)
                    .toList()));
    return text.toByteArray();
  }
}
