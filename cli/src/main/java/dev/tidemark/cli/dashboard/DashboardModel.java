package dev.tidemark.cli.dashboard;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.cli.records.AllocationRecord;
import dev.tidemark.cli.records.AnomalyRecord;
import dev.tidemark.cli.records.DecisionRecord;
import dev.tidemark.cli.records.ForecastRecord;
import dev.tidemark.cli.records.Records;
import dev.tidemark.cli.records.RuleBankRecord;
import dev.tidemark.job.settings.Keys;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.models.batch.Job;
import dev.tidemark.operators.outlet.Outgoing;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The data of the report and the live page, in bounded memory. Threads can't share it. */
public final class DashboardModel {
  private static final int BANKS = 500;

  private final Resolution resolution;
  private final ZoneId zone;
  private final SeriesCharts series;
  private final PoolCharts pools;
  private final Episodes episodes;
  private final Map<String, JsonNode> banks = new TreeMap<>();
  private final Map<String, Double> mix = new TreeMap<>();
  private final DownsampledSeries spot;
  private long newest;

  public DashboardModel(Resolution resolution, Settings settings) {
    this.resolution = resolution;
    zone = settings.get(Keys.ZONE);
    Band band = Band.of(settings.get(Keys.QUANTILES));
    series = new SeriesCharts(resolution, band);
    pools = new PoolCharts(resolution, settings.policies(), band);
    episodes = new Episodes(resolution.live());
    spot = resolution.strip(Job.WINDOW, resolution.points(), 4);
  }

  /**
   * Takes an output record.
   *
   * @throws IllegalArgumentException if it isn't Tidemark's
   */
  public void accept(Outgoing record) {
    switch (record.output()) {
      case FORECASTS -> addForecast(Records.read(record, ForecastRecord.class));
      case DECISIONS -> addDecision(Records.read(record, DecisionRecord.class), record.json());
      case ANOMALIES -> addEpisode(Records.read(record, AnomalyRecord.class), Records.json(record));
      case RULES -> addBank(Records.read(record, RuleBankRecord.class), Records.json(record));
      case ALLOCATIONS -> addAllocation(Records.read(record, AllocationRecord.class));
      case REJECTED -> {}
    }
  }

  void addForecast(ForecastRecord forecast) {
    newest = Math.max(newest, forecast.time().toEpochMilli());
    series.accept(forecast);
    if (!forecast.pool().isEmpty()) {
      pools.accept(forecast);
    }
  }

  private void addDecision(DecisionRecord decision, byte[] json) {
    newest = Math.max(newest, decision.time().toEpochMilli());
    pools.accept(decision, json);
  }

  private void addEpisode(AnomalyRecord anomaly, ObjectNode json) {
    episodes.accept(anomaly, json);
    if (resolution.live() && anomaly.isOpen()) {
      series.want(anomaly.chartName());
    }
  }

  /** For a report, which takes its anomalies before any forecast. */
  void setRoomAsideForAnomalies() {
    episodes.foremostSeries(SeriesCharts.WITH_ANOMALY).forEach(series::want);
  }

  private void addBank(RuleBankRecord bank, ObjectNode json) {
    banks.compute(
        bank.resource() + bank.context(),
        (key, old) -> old != null || banks.size() < BANKS ? json : null);
  }

  private void addAllocation(AllocationRecord allocation) {
    for (AllocationRecord.Instances group : allocation.instances()) {
      mix.merge(
          group.type() + ", " + group.market(),
          (double) group.count() * Job.WINDOW / 3_600_000,
          Double::sum);
    }
    long time = allocation.time().toEpochMilli();
    newest = Math.max(newest, time);
    spot.keepHighest(time, 0, allocation.hourlyCost());
    spot.keepHighest(time, 1, allocation.onDemandCost());
    spot.keepHighest(time, 2, allocation.spotInstances());
    spot.keepHighest(time, 3, allocation.totalInstances() - allocation.spotInstances());
  }

  public LatestDecisions decisions() {
    return pools.decisions;
  }

  public LatestForecasts forecasts() {
    return pools.forecasts;
  }

  public OpenIncidents incidents() {
    return episodes.incidents;
  }

  /** The start of the latest step that a record is about; 0 before the first. */
  public long newest() {
    return newest;
  }

  public Optional<ObjectNode> series(String name) {
    return series.json(name);
  }

  public Optional<ObjectNode> pool(String name) {
    return pools.json(name);
  }

  /**
   * The page's data, with the charts of so many pools. A live page fetches a chart when it shows
   * it.
   */
  public ObjectNode json(int poolCharts) {
    ObjectNode data =
        Page.data(zone)
            .put("live", resolution.live())
            .put("step", resolution.step())
            .put("newest", newest);
    series.addTo(data);
    pools.addTo(data, poolCharts);
    episodes.addTo(data);
    data.putArray("banks").addAll(banks.values());
    if (!mix.isEmpty()) {
      mix.forEach(
          data.putObject("spot").<ObjectNode>set("strip", spot.json()).putObject("mix")::put);
    }
    return data;
  }
}
