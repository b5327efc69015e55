package dev.tidemark.cli.server.latest;

import dev.tidemark.job.records.ForecastRecord;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The latest forecast of each pool's resources. Any thread may use it, and none holds it for long.
 */
public final class LatestForecasts {
  private static final int MOST = 20_000;

  private final LatestDecisions decisions;

  /** The pool that was heard of longest ago comes first. */
  private final Map<String, Map<String, ForecastRecord>> pools = new LinkedHashMap<>();

  private int count;

  LatestForecasts(LatestDecisions decisions) {
    this.decisions = decisions;
  }

  synchronized void accept(ForecastRecord forecast) {
    Map<String, ForecastRecord> resources =
        Objects.requireNonNullElseGet(pools.remove(forecast.pool()), TreeMap::new);
    count += resources.put(forecast.resource(), forecast) == null ? 1 : 0;
    pools.put(forecast.pool(), resources);
    if (count > MOST) {
      Iterator<Map<String, ForecastRecord>> oldest = pools.values().iterator();
      count -= oldest.next().size();
      oldest.remove();
    }
  }

  public synchronized List<ForecastRecord> all() {
    return pools.values().stream().flatMap(resources -> resources.values().stream()).toList();
  }

  synchronized List<ForecastRecord> of(String pool) {
    return List.copyOf(pools.getOrDefault(pool, Map.of()).values());
  }

  /** Why a pool gets no decisions, if all its resources say that they decide nothing. */
  public Optional<String> whyNoDecision(String pool) {
    List<ForecastRecord> forecasts = of(pool);
    if (forecasts.isEmpty()
        || forecasts.stream().anyMatch(forecast -> forecast.noDecision().isEmpty())) {
      return Optional.empty();
    }
    long newest =
        forecasts.stream()
            .mapToLong(forecast -> forecast.time().toEpochMilli())
            .max()
            .orElseThrow();
    return decisions.of(pool).filter(state -> state.isValidAt(newest)).isPresent()
        ? Optional.empty()
        : Optional.of(
            forecasts.stream()
                .map(ForecastRecord::noDecision)
                .distinct()
                .collect(Collectors.joining("; ")));
  }

  /** The reasons of all such pools, by name. */
  public Map<String, String> withoutDecisions() {
    Map<String, String> reasons = new TreeMap<>();
    all().stream()
        .map(ForecastRecord::pool)
        .distinct()
        .forEach(pool -> whyNoDecision(pool).ifPresent(reason -> reasons.put(pool, reason)));
    return reasons;
  }
}
