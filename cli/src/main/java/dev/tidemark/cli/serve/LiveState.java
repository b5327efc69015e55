package dev.tidemark.cli.serve;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.cli.dashboard.DashboardModel;
import dev.tidemark.cli.dashboard.PoolState;
import dev.tidemark.cli.dashboard.Resolution;
import dev.tidemark.cli.kafka.DecisionArchive;
import dev.tidemark.cli.records.DecisionRecord;
import dev.tidemark.cli.records.ForecastRecord;
import dev.tidemark.cli.records.Records;
import dev.tidemark.job.settings.Keys;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.job.wire.BadRecord;
import dev.tidemark.job.wire.Timestamps;
import dev.tidemark.models.batch.Job;
import dev.tidemark.models.capacity.Policies;
import dev.tidemark.operators.outlet.Outgoing;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The latest state of the output topics. Any thread may use it. */
public final class LiveState {
  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

  private final Policies policies;
  private final long step;
  private final ZoneId zone;
  private final DashboardModel dashboard;
  private long unreadable;
  private volatile long newest;
  private volatile boolean ready;
  private volatile @Nullable DecisionArchive archive;
  private volatile @Nullable Replay replay;
  private volatile @Nullable Outage outage;

  /**
   * The history that a demo plays.
   *
   * @param last the step with which it is done
   * @param synthetic whether it is generated, and goes on in real time
   */
  public record Replay(long first, long last, boolean synthetic) {}

  private record Outage(long since, String cause) {}

  public LiveState(Settings settings) {
    policies = settings.policies();
    zone = settings.get(Keys.ZONE);
    step = settings.get(Keys.STEP).toMillis();
    dashboard = new DashboardModel(Resolution.live(settings), settings);
  }

  /** Takes a record. One that isn't Tidemark's is counted, and changes nothing else. */
  public synchronized void accept(Outgoing outgoing) {
    try {
      dashboard.accept(outgoing);
      newest = dashboard.newest();
    } catch (IllegalArgumentException | ArithmeticException e) {
      unreadable++;
    }
  }

  /** Says that the decisions which were there at the start have been read. */
  public void markReady() {
    ready = true;
  }

  boolean isReady() {
    return ready;
  }

  public void findEarlierDecisionsIn(DecisionArchive topic) {
    archive = topic;
  }

  public void markReplay(Replay history) {
    replay = history;
  }

  /** Returns whether this is news. */
  boolean markKafkaAway(String cause) {
    Outage before = outage;
    outage = new Outage(before == null ? System.currentTimeMillis() : before.since, cause);
    return before == null;
  }

  /** Returns whether this is news. */
  boolean markKafkaUp() {
    boolean wasAway = outage != null;
    outage = null;
    return wasAway;
  }

  /** The wall clock or, while history is replayed, the end of its latest step. */
  long now() {
    Replay history = replay;
    return history == null || (history.synthetic && newest >= history.last)
        ? System.currentTimeMillis()
        : Math.max(history.first, newest + step);
  }

  long parseTime(String text) throws BadRecord {
    return Timestamps.parse(text, zone, System.currentTimeMillis());
  }

  Optional<PoolState> latestDecision(String pool) {
    return dashboard.decisions().of(pool);
  }

  /** The latest decision that is no later than a time, if it was still valid then. */
  Optional<byte[]> decisionAt(String pool, long time) {
    Optional<PoolState> latest = latestDecision(pool).filter(state -> state.time() <= time);
    DecisionArchive topic = archive;
    return latest.isPresent() || topic == null
        ? latest.filter(state -> state.isValidAt(time)).map(PoolState::json)
        : topic.find(pool, time);
  }

  Optional<String> whyNoDecision(String pool) {
    return dashboard.forecasts().whyNoDecision(pool);
  }

  JsonNode poolList() {
    long now = now();
    Map<String, ObjectNode> rows = new TreeMap<>();
    for (PoolState pool : dashboard.decisions().all()) {
      DecisionRecord latest = pool.latest();
      rows.put(
          latest.pool(),
          JSON.objectNode()
              .put("pool", latest.pool())
              .put("status", latest.status())
              .put("units", latest.units())
              .put("time", latest.time().toString())
              .put("valid", pool.isValidAt(now))
              .put("reason", latest.reason()));
    }
    dashboard
        .forecasts()
        .withoutDecisions()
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

  synchronized ObjectNode view(int poolCharts) {
    ObjectNode view = dashboard.json(poolCharts).put("now", now()).put("ready", ready);
    // Allocations come once a window, which may be longer than a decision holds.
    view.put(
        "oldAt",
        newest
            + Math.max(
                policies.of("").validity().toMillis(), view.has("spot") ? 3 * Job.WINDOW : 0));
    Optional.ofNullable(replay).ifPresent(history -> view.set("replay", Records.tree(history)));
    Optional.ofNullable(outage)
        .ifPresent(
            away -> view.putObject("kafkaAway").put("since", away.since).put("cause", away.cause));
    return view;
  }

  synchronized Optional<ObjectNode> series(String name) {
    return dashboard.series(name);
  }

  synchronized Optional<ObjectNode> poolChart(String name) {
    return dashboard.pool(name);
  }

  synchronized Gauges gauges() {
    long now = now();
    // A forecast is exported for as long as a decision from its step would hold.
    List<ForecastRecord> fresh =
        dashboard.forecasts().all().stream()
            .filter(
                forecast ->
                    now
                        <= forecast
                            .time()
                            .plus(policies.of(forecast.pool()).validity())
                            .toEpochMilli())
            .toList();
    return new Gauges(
        dashboard.decisions().all(),
        fresh,
        dashboard.incidents().all(),
        dashboard.incidents().episodesByKind(),
        unreadable,
        outage == null,
        now);
  }
}
