package dev.tidemark.models.storage;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.Arrays;

/** Float arrays: their binary codec, and NaN as the mark of a missing value. */
public final class FloatArrays {
  /** Floats pass through a thread's buffer, so many at a time. */
  private static final int RUN = 1024;

  private record Buffer(byte[] bytes, FloatBuffer floats) {
    static Buffer of(byte[] bytes) {
      return new Buffer(
          bytes, ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer());
    }
  }

  private static final ThreadLocal<Buffer> BUFFER =
      ThreadLocal.withInitial(() -> Buffer.of(new byte[RUN * Float.BYTES]));

  private FloatArrays() {}

  public static void write(DataOutput out, float[] values) throws IOException {
    write(out, values, 0, values.length);
  }

  public static void write(DataOutput out, float[] values, int from, int to) throws IOException {
    out.writeInt(to - from);
    Buffer buffer = BUFFER.get();
    for (int at = from; at < to; at += RUN) {
      int count = Math.min(RUN, to - at);
      buffer.floats.put(0, values, at, count);
      out.write(buffer.bytes, 0, count * Float.BYTES);
    }
  }

  public static float[] read(DataInput in) throws IOException {
    float[] values = new float[in.readInt()];
    Buffer buffer = BUFFER.get();
    for (int at = 0; at < values.length; at += RUN) {
      int count = Math.min(RUN, values.length - at);
      in.readFully(buffer.bytes, 0, count * Float.BYTES);
      buffer.floats.get(0, values, at, count);
    }
    return values;
  }

  /** An array of NaN, which everywhere stands for "not known". */
  public static float[] unknown(int length) {
    float[] values = new float[length];
    Arrays.fill(values, Float.NaN);
    return values;
  }

  /** Moves the known values to the front, and returns how many there are. */
  public static int compact(float[] values) {
    int count = 0;
    for (float value : values) {
      if (!Float.isNaN(value)) {
        values[count++] = value;
      }
    }
    return count;
  }
}
