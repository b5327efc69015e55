package dev.tidemark.cli.dashboard;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.cli.records.AllocationRecord;
import dev.tidemark.cli.records.AnomalyRecord;
import dev.tidemark.cli.records.DecisionRecord;
import dev.tidemark.cli.records.EpisodeCounts;
import dev.tidemark.cli.records.ForecastRecord;
import dev.tidemark.cli.records.Records;
import dev.tidemark.cli.records.RuleBankRecord;
import dev.tidemark.job.settings.Keys;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.models.batch.Job;
import dev.tidemark.operators.outlet.Outgoing;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The data of the report and the live page, in bounded memory. Threads can't share it. */
public final class DashboardModel {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int EPISODES = 2000;
  private static final int BANKS = 500;

  private final Resolution resolution;
  private final boolean live;
  private final SeriesCharts series;
  private final PoolCharts pools;
  private final Map<String, ShownEpisode> episodes = new HashMap<>();
  private final EpisodeCounts counts = new EpisodeCounts();
  private final DistinctCounter omittedEpisodes = new DistinctCounter();
  private final Map<String, JsonNode> banks = new TreeMap<>();
  private final Map<String, Double> mix = new TreeMap<>();
  private final DownsampledSeries spot;

  private record ShownEpisode(AnomalyRecord latest, ObjectNode json) {}

  /** A live one keeps the latest anomalies, and any other the strongest. */
  public DashboardModel(Resolution resolution, Settings settings, boolean live) {
    this.resolution = resolution;
    this.live = live;
    series = new SeriesCharts(resolution, settings.get(Keys.QUANTILES));
    pools = new PoolCharts(resolution, settings.policies());
    spot = resolution.strip(Job.WINDOW, resolution.poolPoints(), 4);
  }

  /**
   * Takes an output record.
   *
   * @throws IllegalArgumentException if it isn't Tidemark's
   */
  public void accept(Outgoing record) {
    switch (record.output()) {
      case FORECASTS -> series.accept(Records.read(record, ForecastRecord.class));
      case DECISIONS ->
          pools.accept(Records.read(record, DecisionRecord.class), Records.json(record));
      case ANOMALIES -> addEpisode(Records.read(record, AnomalyRecord.class), Records.json(record));
      case RULES -> addBank(Records.read(record, RuleBankRecord.class), Records.json(record));
      case ALLOCATIONS -> addAllocation(Records.read(record, AllocationRecord.class));
      case REJECTED -> {}
    }
  }

  private void addEpisode(AnomalyRecord anomaly, ObjectNode json) {
    counts.accept(anomaly);
    ShownEpisode opening = episodes.put(anomaly.id(), new ShownEpisode(anomaly, json));
    if (opening != null) {
      // The opening record says what happened.
      json.set("reason", opening.json.get("reason"));
    }
    if (episodes.size() > EPISODES + EPISODES / 4) {
      Comparator<AnomalyRecord> worth =
          live
              ? Comparator.comparing(AnomalyRecord::isOpen).thenComparing(AnomalyRecord::time)
              : Comparator.comparingDouble(AnomalyRecord::score);
      for (AnomalyRecord dropped :
          episodes.values().stream()
              .map(ShownEpisode::latest)
              .sorted(worth)
              .limit(episodes.size() - EPISODES)
              .toList()) {
        episodes.remove(dropped.id());
        omittedEpisodes.add(dropped.id());
      }
    }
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
    spot.keepHighest(time, 0, allocation.hourlyCost());
    spot.keepHighest(time, 1, allocation.onDemandCost());
    spot.keepHighest(time, 2, allocation.spotInstances());
    spot.keepHighest(time, 3, allocation.totalInstances() - allocation.spotInstances());
  }

  public PoolCharts pools() {
    return pools;
  }

  public Optional<ObjectNode> series(String name) {
    return series.json(name);
  }

  /** The page's data. A live page fetches each series when it shows it. */
  public ObjectNode json() {
    ObjectNode data = JSON.createObjectNode().put("live", live).put("step", resolution.step());
    series.addTo(data, live);
    pools.addTo(data);
    data.putArray("anomalies").addAll(episodes.values().stream().map(ShownEpisode::json).toList());
    data.withObjectProperty("leftOut").put("anomalies", omittedEpisodes.count());
    counts.byKind().forEach(data.putObject("episodesByKind")::put);
    data.putArray("banks").addAll(banks.values());
    if (!mix.isEmpty()) {
      mix.forEach(
          data.putObject("spot").<ObjectNode>set("strip", spot.json()).putObject("mix")::put);
    }
    return data;
  }
}
