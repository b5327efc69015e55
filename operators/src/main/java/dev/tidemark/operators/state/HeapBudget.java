package dev.tidemark.operators.state;

import java.io.Serializable;
import java.time.Duration;
import java.util.Locale;

/**
 * How a subtask divides the heap that it shares with other slots. The series have three fifths, and
 * examples and each stage's open steps a sixteenth. The rest is for timers and for garbage.
 *
 * @param mostKeys that an operator caches, whatever the heap's size
 * @param seriesBytes what a series with full history takes there, in all operators together
 * @param historyBytes the part of that which Resample and Features hold
 */
public record HeapBudget(
    int mostKeys, long seriesBytes, long historyBytes, long heapBytes, int slots)
    implements Serializable {
  private static final long HORIZON_BYTES = 1_400;
  private static final long FIXED_BYTES = 11_000;
  private static final long HISTORY_HORIZON_BYTES = 150;
  private static final long HISTORY_FIXED_BYTES = 7_700;

  /**
   * A key's timers in all stages stay on the heap, wherever its state is. They may take a quarter
   * of it.
   */
  private static final long HEAP_PER_KEY = 4 * 1000;

  private static final double SERIES_SHARE = 0.6;

  /** With {@code NewRatio=4}, the parallel collector keeps a fifteenth of the heap empty. */
  private static final double USABLE_SHARE = 14 / 15.0;

  private static final int MOST_THAT_FIT = 100_000_000;

  /** A series is a week of floats, a record for each horizon, and a part that is fixed. */
  public static HeapBudget forSeries(int mostKeys, Duration step, int horizons) {
    long week = Float.BYTES * Duration.ofDays(7).dividedBy(step);
    return new HeapBudget(
        mostKeys,
        week + HORIZON_BYTES * horizons + FIXED_BYTES,
        week + HISTORY_HORIZON_BYTES * horizons + HISTORY_FIXED_BYTES,
        0,
        1);
  }

  /** For keys that are too few to matter to the heap. */
  public static HeapBudget forKeys(int mostKeys) {
    return new HeapBudget(mostKeys, 1, 1, 0, 1);
  }

  public HeapBudget atMost(int keys) {
    return new HeapBudget(Math.min(mostKeys, keys), seriesBytes, historyBytes, heapBytes, slots);
  }

  /** Nothing fits a budget until its operator opens, and gives it the heap. */
  HeapBudget within(long heap, int sharingSlots) {
    return new HeapBudget(mostKeys, seriesBytes, historyBytes, heap, sharingSlots);
  }

  /** What a series takes that has horizons of its own, as a pool with a long lead does. */
  long bytesWith(int horizons) {
    return horizons == 0
        ? seriesBytes
        : Math.max(seriesBytes, HORIZON_BYTES * horizons + FIXED_BYTES);
  }

  /** With all their state. */
  int seriesThatFit() {
    return (int) Math.min(MOST_THAT_FIT, sharedBytes() / seriesBytes);
  }

  /**
   * When the series that report don't all fit, their histories come first, since those take ten
   * times as many reads.
   */
  long historiesThatFit(long reporting) {
    return Math.min(
        MOST_THAT_FIT,
        Math.min(sharedBytes() / historyBytes, Math.max(seriesThatFit(), reporting)));
  }

  /** For how many series the calibration and the monitor fit beside those histories. */
  long othersThatFit(long reporting) {
    return reporting <= seriesThatFit() || historyBytes == seriesBytes
        ? seriesThatFit()
        : (sharedBytes() - historiesThatFit(reporting) * historyBytes)
            / (seriesBytes - historyBytes);
  }

  private long sharedBytes() {
    return (long) (SERIES_SHARE * heapBytes / slots);
  }

  /** The {@code -Xmx} that so many series fit in. */
  long heapFor(long series) {
    return (long) Math.ceil(series * seriesBytes / SERIES_SHARE / USABLE_SHARE);
  }

  long openStepBytes() {
    return heapBytes / slots / 16;
  }

  public long exampleBytes() {
    return heapBytes / slots / 16;
  }

  /** Refuses more keys in each slot than the heap has room for the timers of. */
  void requireRoomForTimers(long keys) {
    HeapShortage.require(
        keys * slots * HEAP_PER_KEY,
        heapBytes,
        () ->
            String.format(
                Locale.ROOT,
                "%,d series, which all fit in %s",
                keys * slots,
                heapAtFullSpeed(keys)));
  }

  String spillWarning(long keys) {
    return String.format(
        Locale.ROOT,
        "About %d series are remembered, and %d fit on the heap. Any others that report are read from RocksDB at each step, which is slower. All would fit in %s.",
        keys * slots,
        (long) seriesThatFit() * slots,
        heapAtFullSpeed(keys));
  }

  private String heapAtFullSpeed(long keys) {
    return HeapShortage.megabytes(heapFor(keys * slots));
  }
}
