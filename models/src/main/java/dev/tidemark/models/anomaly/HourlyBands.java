package dev.tidemark.models.anomaly;

import dev.tidemark.models.forecast.calibration.Forecast;
import dev.tidemark.models.forecast.calibration.HorizonForecast;
import dev.tidemark.models.numeric.QuantileGrid;
import dev.tidemark.models.series.Reading;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;

/**
 * The forecasts of one horizon, averaged by the hour that they are for, until that hour has passed.
 */
final class HourlyBands {
  static final long HOUR = Duration.ofHours(1).toMillis();

  private static final int BAND_BYTES = Integer.BYTES + Short.BYTES + 3 * Float.BYTES;

  /** Oldest first, as they are stored. As objects they would take twice the heap. */
  private byte[] waiting = {};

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
          low + rate * (curve[QuantileGrid.P10] - low),
          median + rate * (curve[QuantileGrid.P50] - median),
          high + rate * (curve[QuantileGrid.P90] - high));
    }
  }

  static int hourOf(long time) {
    return (int) Math.floorDiv(time, HOUR);
  }

  /** Keeps the forecast of the longest horizon within a reach, or else of the shortest. */
  void add(Forecast forecast, long reach) {
    Reading reading = forecast.reading();
    HorizonForecast chosen = forecast.horizons().get(0);
    for (HorizonForecast prediction : forecast.horizons()) {
      chosen = prediction.horizon() * reading.length() <= reach ? prediction : chosen;
    }
    long ahead = chosen.horizon() * reading.length();
    int hour = hourOf(reading.time() + ahead);
    Band last = count() == 0 ? null : get(count() - 1);
    if (ahead > NormalRange.DAY || (last != null && last.hour > hour)) {
      return;
    }
    if (last == null || last.hour < hour) {
      waiting = Arrays.copyOf(waiting, waiting.length + BAND_BYTES);
      last = new Band(hour, 0, 0, 0, 0);
    }
    set(count() - 1, last.with(chosen.curve()));
  }

  /** Forgets this hour and those before it. */
  Optional<Band> take(int hour) {
    int passed = 0;
    while (passed < count() && get(passed).hour <= hour) {
      passed++;
    }
    Optional<Band> ofHour = passed == 0 ? Optional.empty() : Optional.of(get(passed - 1));
    waiting = Arrays.copyOfRange(waiting, passed * BAND_BYTES, waiting.length);
    return ofHour.filter(band -> band.hour == hour);
  }

  private int count() {
    return waiting.length / BAND_BYTES;
  }

  private Band get(int index) {
    ByteBuffer bytes = ByteBuffer.wrap(waiting, index * BAND_BYTES, BAND_BYTES);
    return new Band(
        bytes.getInt(), bytes.getShort(), bytes.getFloat(), bytes.getFloat(), bytes.getFloat());
  }

  private void set(int index, Band band) {
    ByteBuffer.wrap(waiting, index * BAND_BYTES, BAND_BYTES)
        .putInt(band.hour)
        .putShort((short) band.steps)
        .putFloat(band.low)
        .putFloat(band.median)
        .putFloat(band.high);
  }

  void write(DataOutput out) throws IOException {
    out.writeInt(count());
    out.write(waiting);
  }

  static HourlyBands read(DataInput in) throws IOException {
    HourlyBands bands = new HourlyBands();
    bands.waiting = new byte[in.readInt() * BAND_BYTES];
    in.readFully(bands.waiting);
    return bands;
  }
}
