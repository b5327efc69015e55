package dev.tidemark.models.forecast.scoring;

import dev.tidemark.models.explain.Explanation;
import dev.tidemark.models.forecast.calibration.Forecast;
import dev.tidemark.models.forecast.calibration.HorizonForecast;
import dev.tidemark.models.series.Reading;
import dev.tidemark.models.series.SeriesKey;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Joins forecasts with their actual values. Those made while warming up aren't judged. */
public final class ForecastActualJoiner {
  /** For each series and horizon, in the order in which they come due. */
  private final Map<SeriesKey, Map<Integer, Deque<Pending>>> waiting = new HashMap<>();

  private record Pending(long due, Forecast forecast, HorizonForecast prediction) {}

  /** Takes a series' next forecast, and gives the scored forecasts that its step brings. */
  public void accept(Forecast forecast, Consumer<ScoredForecast> out) {
    Reading reading = forecast.reading();
    long step = reading.step();
    Map<Integer, Deque<Pending>> byHorizon =
        waiting.computeIfAbsent(
            reading.series(), unused -> new TreeMap<>(Comparator.reverseOrder()));
    for (Deque<Pending> queue : byHorizon.values()) {
      while (!queue.isEmpty() && queue.getFirst().due <= step) {
        Pending first = queue.removeFirst();
        if (first.due == step) {
          out.accept(new ScoredForecast(first.forecast, first.prediction, reading.value()));
        }
      }
    }
    if (!forecast.flags().warmingUp()) {
      // Without its horizons, so that the longest doesn't keep the others on the heap.
      Forecast bare =
          new Forecast(reading, forecast.context(), forecast.flags(), List.of(), Explanation.NONE);
      for (HorizonForecast prediction : forecast.horizons()) {
        if (!Float.isNaN(prediction.naive()[0])) {
          byHorizon
              .computeIfAbsent(prediction.horizon(), unused -> new ArrayDeque<>(1))
              .add(new Pending(step + prediction.horizon(), bare, prediction));
        }
      }
    }
  }
}
