package dev.tidemark.operators.state;

import java.util.Locale;
import java.util.function.Supplier;
import org.apache.flink.runtime.execution.SuppressRestartsException;

/** Thrown when the heap is too small for work that can't be left in RocksDB. */
public final class HeapShortage extends RuntimeException {

  private HeapShortage(String message) {
    super(message);
  }

  /** Ends the job, without a restart, unless the heap is at least so large. */
  public static void require(long bytes, long heapBytes, Supplier<String> what) {
    if (bytes > heapBytes) {
      throw new SuppressRestartsException(
          new HeapShortage(
              "Too little heap for "
                  + what.get()
                  + ": at least "
                  + megabytes(bytes)
                  + " is needed, and Java has "
                  + megabytes(heapBytes)
                  + ". Give it more, with JAVA_OPTS=-Xmx or the TaskManager's memory."));
    }
  }

  static String megabytes(long bytes) {
    return String.format(Locale.ROOT, "%,d MB", (bytes + 999_999) / 1_000_000);
  }
}
