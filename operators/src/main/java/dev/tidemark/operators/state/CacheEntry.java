package dev.tidemark.operators.state;

import dev.tidemark.models.storage.Codecs;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** A cache entry: the state of one key, and its expiry time. */
public final class CacheEntry<M> {
  final M memory;
  long expiry;
  transient boolean changed;
  transient long usedAt;

  /** 0 unless it is cached. */
  transient long heapBytes;

  CacheEntry(M memory, long expiry) {
    this.memory = memory;
    this.expiry = expiry;
  }

  void write(DataOutput out, Codecs.Encoding<M> encoding) throws IOException {
    encoding.write(memory, out);
    out.writeLong(expiry);
  }

  static <M> CacheEntry<M> read(DataInput in, Codecs.Decoding<M> decoding) throws IOException {
    return new CacheEntry<>(decoding.read(in), in.readLong());
  }
}
