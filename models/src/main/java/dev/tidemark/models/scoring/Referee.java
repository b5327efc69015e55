package dev.tidemark.models.scoring;

import dev.tidemark.models.calibration.Forecast;
import dev.tidemark.models.calibration.Prediction;
import dev.tidemark.models.rules.Explanation;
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
public final class Referee {
  /** For each series and horizon, in the order in which they come due. */
  private final Map<SeriesKey, Map<Integer, Deque<Pending>>> waiting = new HashMap<>();

  private record Pending(long due, Forecast forecast, Prediction prediction) {}

  /** Takes a series' next forecast, and gives the verdicts that its step brings. */
  public void accept(Forecast forecast, Consumer<Verdict> out) {
    Reading reading = forecast.reading();
    long step = reading.step();
    Map<Integer, Deque<Pending>> own =
        waiting.computeIfAbsent(
            reading.series(), unused -> new TreeMap<>(Comparator.reverseOrder()));
    for (Deque<Pending> queue : own.values()) {
      while (!queue.isEmpty() && queue.getFirst().due <= step) {
        Pending first = queue.removeFirst();
        if (first.due == step) {
          out.accept(new Verdict(first.forecast, first.prediction, reading.value()));
        }
      }
    }
    if (!forecast.standing().warmingUp()) {
      // Without its horizons, so that the longest doesn't keep the others on the heap.
      Forecast bare =
          new Forecast(
              reading, forecast.context(), forecast.standing(), List.of(), Explanation.NONE);
      for (Prediction prediction : forecast.horizons()) {
        if (!Float.isNaN(prediction.naive()[0])) {
          own.computeIfAbsent(prediction.horizon(), unused -> new ArrayDeque<>(1))
              .add(new Pending(step + prediction.horizon(), bare, prediction));
        }
      }
    }
  }
}
