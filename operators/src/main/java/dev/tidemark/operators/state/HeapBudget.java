package dev.tidemark.operators.state;

import dev.tidemark.models.Internal;
import java.util.Locale;

/**
 * How a subtask divides the heap that it shares with other slots. The series have three fifths, and
 * examples and each stage's open steps a sixteenth. The rest is for timers and for garbage.
 */
@Internal
public record HeapBudget(long heapBytes, int slots, Room room) {
  /**
   * A key's timers in all stages stay on the heap, wherever its state is. They may take a quarter
   * of it.
   */
  private static final long HEAP_PER_KEY = 4 * 1000;

  private static final double SERIES_SHARE = 0.6;

  /** With {@code NewRatio=4}, the parallel collector keeps a fifteenth of the heap empty. */
  private static final double USABLE_SHARE = 14 / 15.0;

  private static final int MOST_THAT_FIT = 100_000_000;

  /** With all their state. */
  int seriesThatFit() {
    return (int) Math.min(MOST_THAT_FIT, seriesBytes() / room.seriesBytes());
  }

  /**
   * When the series that report don't all fit, their histories come first, since those take ten
   * times as many reads.
   */
  long historiesThatFit(long reporting) {
    return Math.min(
        MOST_THAT_FIT,
        Math.min(seriesBytes() / room.historyBytes(), Math.max(seriesThatFit(), reporting)));
  }

  /** For how many series the calibration and the watch fit beside those histories. */
  long othersThatFit(long reporting) {
    return reporting <= seriesThatFit() || room.historyBytes() == room.seriesBytes()
        ? seriesThatFit()
        : (seriesBytes() - historiesThatFit(reporting) * room.historyBytes())
            / (room.seriesBytes() - room.historyBytes());
  }

  private long seriesBytes() {
    return (long) (SERIES_SHARE * heapBytes / slots);
  }

  /** The {@code -Xmx} that so many series fit in. */
  long heapFor(long series) {
    return (long) Math.ceil(series * room.seriesBytes() / SERIES_SHARE / USABLE_SHARE);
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
