package dev.tidemark.models.forecast.features;

import static java.util.Objects.requireNonNull;

import dev.tidemark.models.numeric.QuantileGrid;
import dev.tidemark.models.storage.FloatArrays;
import dev.tidemark.models.storage.IndexedStore;
import dev.tidemark.models.storage.StateVersion;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A little over a week of a series' values, in chunks, so that saving a step rewrites one at most.
 */
public final class History {
  private static final int CHUNK_BITS = 8;
  private static final int CHUNK = 1 << CHUNK_BITS;

  /**
   * The newest steps are written with the index, until the step's number passes a multiple of this.
   * All series then rewrite their chunk in the same step, so RocksDB gets few files of them to
   * compact.
   */
  private static final int TAIL_PERIOD = 16;

  private static final float[] NO_TAIL = {};

  /** Oldest first; null where a whole chunk has no data. */
  private transient float[] @Nullable [] chunks = new float[0][];

  private transient long firstChunk;
  private long savedFirst;
  private long savedEnd;

  // The places in the newest chunk that have changed since it was saved.
  private transient int tailFrom = CHUNK;
  private transient int tailTo;

  /** Their values, from when the index is read until the chunks are loaded. */
  private transient float[] tailRead = NO_TAIL;

  /** The value at a step, or NaN. */
  float get(long step) {
    float[] chunk = chunkAt(step);
    return chunk == null ? Float.NaN : chunk[(int) step & (CHUNK - 1)];
  }

  /** The triangular mean of the known values within two steps of this one, or NaN. */
  float smoothed(long step) {
    float[] chunk = chunkAt(step);
    int at = (int) step & (CHUNK - 1);
    if (chunk != null && at >= 2 && at < CHUNK - 2) {
      float sum =
          chunk[at - 2] + chunk[at + 2] + 2 * (chunk[at - 1] + chunk[at + 1]) + 3 * chunk[at];
      if (!Float.isNaN(sum)) {
        return sum / 9;
      }
    }
    float sum = 0;
    float weights = 0;
    for (int offset = -2; offset <= 2; offset++) {
      float value = get(step + offset);
      if (!Float.isNaN(value)) {
        sum += (3 - Math.abs(offset)) * value;
        weights += 3 - Math.abs(offset);
      }
    }
    return sum / weights;
  }

  /** So many values, oldest first, that end at a step; NaN in gaps. */
  float[] slice(long newest, int size) {
    float[] values = new float[size];
    copy(newest, values, 0);
    return values;
  }

  /** The same, into an array from an index to its end. */
  void copy(long newest, float[] values, int from) {
    int size = values.length;
    for (int done = from; done < size; ) {
      long step = newest - size + 1 + done;
      int at = (int) step & (CHUNK - 1);
      int run = Math.min(CHUNK - at, size - done);
      float[] chunk = chunkAt(step);
      if (chunk == null) {
        Arrays.fill(values, done, done + run, Float.NaN);
      } else {
        System.arraycopy(chunk, at, values, done, run);
      }
      done += run;
    }
  }

  private float @Nullable [] chunkAt(long step) {
    long index = chunkOf(step) - firstChunk;
    return index >= 0 && index < chunks.length ? chunks[(int) index] : null;
  }

  /** Records the newest value, and drops chunks that lie wholly before {@code oldestNeeded}. */
  void add(long step, float value, long oldestNeeded) {
    long number = chunkOf(step);
    long first = Math.max(chunkOf(oldestNeeded), chunks.length == 0 ? number : firstChunk);
    if (first != firstChunk || number - first >= chunks.length) {
      int dropped = (int) Math.min(first - firstChunk, chunks.length);
      chunks = Arrays.copyOfRange(chunks, dropped, dropped + (int) (number - first) + 1);
      firstChunk = first;
    }
    float[] chunk = chunks[chunks.length - 1];
    if (chunk == null) {
      chunk = FloatArrays.unknown(CHUNK);
      chunks[chunks.length - 1] = chunk;
    }
    int at = (int) step & (CHUNK - 1);
    chunk[at] = value;
    tailFrom = Math.min(tailFrom, at);
    tailTo = at + 1;
  }

  /** Copies known values, {@code stride} steps apart, back from a step; returns how many. */
  int collect(long newest, int stride, float[] into) {
    int count = 0;
    for (int i = 0; i < into.length; i++) {
      float value = get(newest - (long) i * stride);
      if (!Float.isNaN(value)) {
        into[count++] = value;
      }
    }
    return count;
  }

  /** The curve of the known values in so many steps, back from one. */
  float[] curve(long newest, int size) {
    return QuantileGrid.ofKnown(slice(newest, size));
  }

  private static long chunkOf(long step) {
    return step >> CHUNK_BITS;
  }

  /**
   * Brings the store up to date, but for a short tail. Of the chunks already there, only the newest
   * can have changed.
   */
  public void save(IndexedStore<Chunk> store) {
    long end = firstChunk + chunks.length;
    boolean tailIsDue = Math.floorDiv(tailFrom - 1, TAIL_PERIOD) < (tailTo - 1) / TAIL_PERIOD;
    if (firstChunk == savedFirst && end == savedEnd && !tailIsDue) {
      return;
    }
    for (long number = savedFirst; number < Math.min(firstChunk, savedEnd); number++) {
      store.remove(number);
    }
    for (long number = Math.max(firstChunk, savedEnd - 1); number < end; number++) {
      float[] values = chunks[(int) (number - firstChunk)];
      if (values != null) {
        store.put(number, new Chunk(values));
      }
    }
    savedFirst = firstChunk;
    savedEnd = end;
    tailFrom = CHUNK;
    tailTo = 0;
  }

  public void load(IndexedStore<Chunk> store) {
    firstChunk = savedFirst;
    chunks = new float[(int) (savedEnd - savedFirst)][];
    for (int i = 0; i < chunks.length; i++) {
      Chunk chunk = store.get(firstChunk + i);
      if (chunk != null) {
        chunks[i] = chunk.values;
      }
    }
    if (tailRead.length > 0) {
      System.arraycopy(tailRead, 0, newestChunk(), tailFrom, tailRead.length);
      tailRead = NO_TAIL;
    }
  }

  private float[] newestChunk() {
    return requireNonNull(chunks[chunks.length - 1]);
  }

  /** Writes which chunks were saved, and the tail that they lack. */
  void writeIndex(DataOutput out) throws IOException {
    out.writeLong(savedFirst);
    out.writeLong(savedEnd);
    boolean hasTail = tailFrom < tailTo;
    out.writeBoolean(hasTail);
    if (hasTail) {
      out.writeByte(tailFrom);
      FloatArrays.write(
          out,
          tailRead.length > 0 ? tailRead : Arrays.copyOfRange(newestChunk(), tailFrom, tailTo));
    }
  }

  void readIndex(DataInput in) throws IOException {
    savedFirst = in.readLong();
    savedEnd = in.readLong();
    if (StateVersion.of(in) >= 2 && in.readBoolean()) {
      tailFrom = in.readUnsignedByte();
      tailRead = FloatArrays.read(in);
      tailTo = tailFrom + tailRead.length;
    }
  }

  /** A run of steps that is stored as one. */
  public static final class Chunk {
    private final float[] values;

    private Chunk(float[] values) {
      this.values = values;
    }

    /** Leaves out the gaps at both ends. */
    public void write(DataOutput out) throws IOException {
      int from = 0;
      int to = CHUNK;
      while (Float.isNaN(values[from])) {
        from++;
      }
      while (Float.isNaN(values[to - 1])) {
        to--;
      }
      out.writeByte(from);
      FloatArrays.write(out, values, from, to);
    }

    public static Chunk read(DataInput in) throws IOException {
      int from = in.readUnsignedByte();
      float[] stored = FloatArrays.read(in);
      float[] values = FloatArrays.unknown(CHUNK);
      System.arraycopy(stored, 0, values, from, stored.length);
      return new Chunk(values);
    }
  }
}
