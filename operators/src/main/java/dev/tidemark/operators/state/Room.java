package dev.tidemark.operators.state;

import dev.tidemark.models.Internal;
import java.io.Serializable;
import java.time.Duration;

/**
 * A heap budget: how many keys an operator caches on the heap.
 *
 * @param most whatever the heap's size
 * @param seriesBytes what a series with full history takes there, in all operators together
 * @param historyBytes the part of that which Resample and Features hold
 */
public record Room(int most, long seriesBytes, @Internal long historyBytes)
    implements Serializable {
  private static final long HORIZON_BYTES = 1_400;
  private static final long FIXED_BYTES = 11_000;
  private static final long HISTORY_HORIZON_BYTES = 150;
  private static final long HISTORY_FIXED_BYTES = 7_700;

  @Internal
  public Room {}

  public Room(int most, long seriesBytes) {
    this(most, seriesBytes, seriesBytes);
  }

  /** A series is a week of floats, a record for each horizon, and a part that is fixed. */
  public static Room forSeries(int most, Duration step, int horizons) {
    long week = Float.BYTES * Duration.ofDays(7).dividedBy(step);
    return new Room(
        most,
        week + HORIZON_BYTES * horizons + FIXED_BYTES,
        week + HISTORY_HORIZON_BYTES * horizons + HISTORY_FIXED_BYTES);
  }

  /** For keys that are too few to matter to the heap. */
  public static Room forKeys(int most) {
    return new Room(most, 1);
  }

  public Room atMost(int keys) {
    return new Room(Math.min(most, keys), seriesBytes, historyBytes);
  }

  /** What a series takes that has horizons of its own, as a pool with a long lead does. */
  long bytesWith(int horizons) {
    return horizons == 0
        ? seriesBytes
        : Math.max(seriesBytes, HORIZON_BYTES * horizons + FIXED_BYTES);
  }
}
