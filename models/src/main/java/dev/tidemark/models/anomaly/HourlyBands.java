package dev.tidemark.models.anomaly;

import dev.tidemark.models.calibration.Forecast;
import dev.tidemark.models.calibration.Prediction;
import dev.tidemark.models.numeric.Curves;
import dev.tidemark.models.series.Reading;
import dev.tidemark.models.storage.Lists;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/**
 * The forecasts of one horizon, averaged by the hour that they are for, until that hour has passed.
 */
final class HourlyBands {
  static final long HOUR = Duration.ofHours(1).toMillis();

  private final Deque<Band> waiting = new ArrayDeque<>();

  /**
   * The means of the 10th, 50th and 90th percentiles, over so many steps of an hour since the
   * epoch.
   */
  record Band(int hour, int steps, float low, float median, float high) {
    /**
     * How far a value lies from the median, in distances from that to the band's edge on its side.
     */
    float surprise(float value) {
      return (value - median)
          / Math.max(Float.MIN_NORMAL, value > median ? high - median : median - low);
    }

    private Band with(float[] curve) {
      float rate = 1f / (steps + 1);
      return new Band(
          hour,
          steps + 1,
          low + rate * (curve[Curves.P10] - low),
          median + rate * (curve[Curves.P50] - median),
          high + rate * (curve[Curves.P90] - high));
    }
  }

  static int hourOf(long time) {
    return (int) Math.floorDiv(time, HOUR);
  }

  /** Keeps the forecast of the longest horizon within a reach, or else of the shortest. */
  void add(Forecast forecast, long reach) {
    Reading reading = forecast.reading();
    Prediction chosen = forecast.horizons().get(0);
    for (Prediction prediction : forecast.horizons()) {
      chosen = prediction.horizon() * reading.length() <= reach ? prediction : chosen;
    }
    long ahead = chosen.horizon() * reading.length();
    int hour = hourOf(reading.time() + ahead);
    if (ahead <= NormalRange.DAY && (waiting.isEmpty() || waiting.getLast().hour <= hour)) {
      boolean begun = !waiting.isEmpty() && waiting.getLast().hour == hour;
      waiting.addLast(
          (begun ? waiting.removeLast() : new Band(hour, 0, 0, 0, 0)).with(chosen.curve()));
    }
  }

  /** Forgets this hour and those before it. */
  Optional<Band> take(int hour) {
    Band last = null;
    while (!waiting.isEmpty() && waiting.getFirst().hour <= hour) {
      last = waiting.removeFirst();
    }
    return Optional.ofNullable(last).filter(band -> band.hour == hour);
  }

  void write(DataOutput out) throws IOException {
    Lists.write(
        out,
        List.copyOf(waiting),
        (band, to) -> {
          to.writeInt(band.hour);
          to.writeShort(band.steps);
          to.writeFloat(band.low);
          to.writeFloat(band.median);
          to.writeFloat(band.high);
        });
  }

  static HourlyBands read(DataInput in) throws IOException {
    HourlyBands bands = new HourlyBands();
    bands.waiting.addAll(
        Lists.read(
            in,
            from ->
                new Band(
                    from.readInt(),
                    from.readShort(),
                    from.readFloat(),
                    from.readFloat(),
                    from.readFloat())));
    return bands;
  }
}
