package dev.tidemark.operators.state;

import dev.tidemark.models.storage.Lists;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** A cache entry: the state of one key, and its expiry time. */
public final class Held<M> {
  final M memory;
  long expiry;
  transient boolean changed;
  transient long usedAt;

  /** 0 unless it is cached. */
  transient long heapBytes;

  Held(M memory, long expiry) {
    this.memory = memory;
    this.expiry = expiry;
  }

  void write(DataOutput out, Lists.Encoding<M> encoding) throws IOException {
    encoding.write(memory, out);
    out.writeLong(expiry);
  }

  static <M> Held<M> read(DataInput in, Lists.Decoding<M> decoding) throws IOException {
    return new Held<>(decoding.read(in), in.readLong());
  }
}
