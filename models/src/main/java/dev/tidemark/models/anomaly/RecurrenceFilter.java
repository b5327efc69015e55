package dev.tidemark.models.anomaly;

import dev.tidemark.models.storage.Codecs;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * Suppresses episodes that recur. An episode doesn't widen the normal range, so a repeat is
 * reported too, until there have been three at one time of day or in quick succession.
 */
final class RecurrenceFilter {
  private static final int MIN_RECURRENCES = 3;
  private static final int KEPT = 6;
  private static final long REMEMBERED = 28 * NormalRange.DAY;
  private static final long SUCCESSION = 3 * NormalRange.DAY;

  /** Wide enough for a job that keeps to local time as the clocks change. */
  private static final long SAME_TIME = Duration.ofMinutes(75).toMillis();

  private final List<Incident> latest = new ArrayList<>();

  private record Incident(long time, MinMaxTable seen) {}

  /** Adds one, and returns the extremes that have recurred; NaN where none has. */
  MinMaxTable add(long time, MinMaxTable seen) {
    latest.removeIf(old -> time - old.time > REMEMBERED);
    latest.subList(0, Math.max(0, latest.size() + 1 - KEPT)).clear();
    latest.add(new Incident(time, seen));
    List<MinMaxTable> alike =
        latest.stream()
            .filter(old -> time - old.time < SUCCESSION || isSameTime(old.time, time))
            .map(Incident::seen)
            .toList();
    MinMaxTable habit = new MinMaxTable(seen.slots());
    for (int slot = 0; slot < seen.slots(); slot++) {
      int at = slot;
      habit.add(
          slot,
          -reached(alike, extremes -> -extremes.low(at)),
          reached(alike, extremes -> extremes.high(at)));
    }
    return habit;
  }

  /** The highest value that enough of them reach or, since they vary, come close to. */
  private static float reached(List<MinMaxTable> incidents, ToDoubleFunction<MinMaxTable> height) {
    double[] heights =
        incidents.stream().mapToDouble(height).filter(Double::isFinite).sorted().toArray();
    return heights.length < MIN_RECURRENCES
        ? Float.NaN
        : (float) heights[heights.length - MIN_RECURRENCES];
  }

  /** Whether enough have begun at this time of day to expect another. */
  boolean recursAt(long time) {
    return latest.stream()
            .filter(old -> time - old.time <= REMEMBERED && isSameTime(old.time, time))
            .count()
        >= MIN_RECURRENCES;
  }

  private static boolean isSameTime(long first, long second) {
    return Math.floorMod(second - first + SAME_TIME, NormalRange.DAY) <= 2 * SAME_TIME;
  }

  void write(DataOutput out) throws IOException {
    Codecs.write(
        out,
        latest,
        (incident, to) -> {
          to.writeLong(incident.time);
          incident.seen.write(to);
        });
  }

  static RecurrenceFilter read(DataInput in) throws IOException {
    RecurrenceFilter incidents = new RecurrenceFilter();
    incidents.latest.addAll(
        Codecs.read(in, from -> new Incident(from.readLong(), MinMaxTable.read(from))));
    return incidents;
  }
}
