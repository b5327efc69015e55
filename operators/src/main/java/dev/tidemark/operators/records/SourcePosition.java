package dev.tidemark.operators.records;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * The source position of a record: a topic's partition and offset, or a file's line.
 *
 * @param name a topic or a file
 * @param position an offset or a line
 */
public record SourcePosition(String name, int partition, long position) {
  private static final int FILE = -1;

  public static SourcePosition line(String file, long line) {
    return new SourcePosition(file, FILE, line);
  }

  public boolean isFile() {
    return partition == FILE;
  }

  @Override
  public String toString() {
    return isFile()
        ? name + ", line " + position
        : name + ", partition " + partition + ", offset " + position;
  }

  void write(DataOutput out) throws IOException {
    out.writeUTF(name);
    out.writeInt(partition);
    out.writeLong(position);
  }

  static SourcePosition read(DataInput in) throws IOException {
    return new SourcePosition(in.readUTF(), in.readInt(), in.readLong());
  }
}
