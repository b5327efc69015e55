package dev.tidemark.cli.inputs.files;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.apache.flink.runtime.operators.sort.IndexedSortable;
import org.apache.flink.runtime.operators.sort.QuickSort;

/**
 * The rows of a sample table, in time order, in a temporary file that is mapped into memory. Rows
 * of one time have no set order.
 */
final class SampleRows {
  private static final int TIME = 0;
  private static final int VALUE = 8;
  private static final int CAPACITY = 16;
  private static final int LINE = 24;
  private static final int SOURCE = 32;
  private static final int ROW_BYTES = 36;
  private static final int BUFFERED_ROWS = 4096;

  /** One mapping holds at most 2 GB, so the file is mapped in segments. */
  private static final int SEGMENT_BITS = 24;

  private static final int SEGMENT_ROWS = 1 << SEGMENT_BITS;

  private final ByteBuffer[] segments;
  private final int size;

  /** Appends rows in any order. The file is deleted when it closes, and its mapping stays valid. */
  static final class Writer implements AutoCloseable {
    private final ByteBuffer pending =
        ByteBuffer.allocate(BUFFERED_ROWS * ROW_BYTES).order(ByteOrder.nativeOrder());
    private final FileChannel file;
    private long latest = Long.MIN_VALUE;
    private boolean inOrder = true;
    private int size;

    Writer() throws IOException {
      file =
          FileChannel.open(
              Files.createTempFile("tidemark-samples", ".bin"),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    }

    int size() {
      return size;
    }

    void add(long time, double value, double capacity, long line, int source) throws IOException {
      inOrder &= time >= latest;
      latest = time;
      pending.putLong(time).putDouble(value).putDouble(capacity).putLong(line).putInt(source);
      size++;
      if (!pending.hasRemaining()) {
        flush();
      }
    }

    private void flush() throws IOException {
      pending.flip();
      while (pending.hasRemaining()) {
        file.write(pending);
      }
      pending.clear();
    }

    SampleRows sorted() throws IOException {
      flush();
      ByteBuffer[] segments = new ByteBuffer[size / SEGMENT_ROWS + 1];
      for (int i = 0; i < segments.length; i++) {
        long first = (long) i * SEGMENT_ROWS;
        segments[i] =
            file.map(
                    FileChannel.MapMode.READ_WRITE,
                    first * ROW_BYTES,
                    Math.min(SEGMENT_ROWS, size - first) * ROW_BYTES)
                .order(ByteOrder.nativeOrder());
      }
      SampleRows rows = new SampleRows(segments, size);
      if (!inOrder) {
        new QuickSort().sort(rows.new ByTime());
      }
      return rows;
    }

    @Override
    public void close() throws IOException {
      file.close();
    }
  }

  private SampleRows(ByteBuffer[] segments, int size) {
    this.segments = segments;
    this.size = size;
  }

  int size() {
    return size;
  }

  long time(int row) {
    return segment(row).getLong(start(row) + TIME);
  }

  double value(int row) {
    return segment(row).getDouble(start(row) + VALUE);
  }

  double capacity(int row) {
    return segment(row).getDouble(start(row) + CAPACITY);
  }

  long line(int row) {
    return segment(row).getLong(start(row) + LINE);
  }

  int source(int row) {
    return segment(row).getInt(start(row) + SOURCE);
  }

  private ByteBuffer segment(int row) {
    return segments[row >>> SEGMENT_BITS];
  }

  private static int start(int row) {
    return (row & (SEGMENT_ROWS - 1)) * ROW_BYTES;
  }

  /** Lets Flink's quicksort order the rows in place. */
  private final class ByTime implements IndexedSortable {
    @Override
    public int compare(int first, int second) {
      int order = Long.compare(time(first), time(second));
      return order != 0 ? order : Integer.compare(source(first), source(second));
    }

    @Override
    public int compare(int firstSegment, int firstOffset, int secondSegment, int secondOffset) {
      return compare(firstSegment + firstOffset, secondSegment + secondOffset);
    }

    @Override
    public void swap(int first, int second) {
      ByteBuffer one = segment(first);
      ByteBuffer other = segment(second);
      for (int at = 0; at < ROW_BYTES; at += Integer.BYTES) {
        int held = one.getInt(start(first) + at);
        one.putInt(start(first) + at, other.getInt(start(second) + at));
        other.putInt(start(second) + at, held);
      }
    }

    @Override
    public void swap(int firstSegment, int firstOffset, int secondSegment, int secondOffset) {
      swap(firstSegment + firstOffset, secondSegment + secondOffset);
    }

    @Override
    public int size() {
      return size;
    }

    @Override
    public int recordSize() {
      return 1;
    }

    @Override
    public int recordsPerSegment() {
      return Integer.MAX_VALUE;
    }
  }
}
