package dev.tidemark.operators.state;

import dev.tidemark.models.Internal;
import java.util.Locale;

/**
 * How a subtask divides the heap that it shares with other slots. The series have half, a stage's
 * open steps an eighth or, for the next to close, a quarter, and examples a sixteenth. Only Learn's
 * open steps come near their share.
 */
@Internal
public record HeapBudget(long heapBytes, int slots, Room room) {
  /**
   * A key's timers in all stages stay on the heap, wherever its state is. They may take a quarter
   * of it.
   */
  private static final long HEAP_PER_KEY = 4 * 1000;

  int seriesThatFit() {
    return room.seriesThatFit(heapBytes, slots);
  }

  long openStepBytes() {
    return heapBytes / slots / 8;
  }

  long nextStepBytes() {
    return heapBytes / slots / 4;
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
    return HeapShortage.megabytes(room.heapFor(keys * slots));
  }
}
