package dev.tidemark.operators.state;

import java.io.Serializable;
import java.time.Duration;

/**
 * A heap budget: how many keys an operator caches on the heap.
 *
 * @param most whatever the heap's size
 * @param seriesBytes what a series with full history takes there, in all operators together
 */
public record Room(int most, long seriesBytes) implements Serializable {
  private static final int MOST_THAT_FIT = 100_000_000;
  private static final long HORIZON_BYTES = 1_400;
  private static final long FIXED_BYTES = 11_000;

  /** A series is a week of floats, a record for each horizon, and a part that is fixed. */
  public static Room forSeries(int most, Duration step, int horizons) {
    return new Room(
        most,
        Float.BYTES * Duration.ofDays(7).dividedBy(step) + HORIZON_BYTES * horizons + FIXED_BYTES);
  }

  /** For keys that are too few to matter to the heap. */
  public static Room forKeys(int most) {
    return new Room(most, 1);
  }

  public Room atMost(int keys) {
    return new Room(Math.min(most, keys), seriesBytes);
  }

  /** The slots share half the heap. The rest is for open steps and for garbage. */
  int seriesThatFit(long heapBytes, int slots) {
    return (int) Math.min(MOST_THAT_FIT, heapBytes / 2 / slots / seriesBytes);
  }

  /** The heap that so many series fit in. */
  long heapFor(long series) {
    return 2 * series * seriesBytes;
  }

  /** What a series takes that has horizons of its own, as a pool with a long lead does. */
  long bytesWith(int horizons) {
    return horizons == 0
        ? seriesBytes
        : Math.max(seriesBytes, HORIZON_BYTES * horizons + FIXED_BYTES);
  }
}
