package dev.tidemark.operators.state;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The keys whose state is on the heap. Keys are accessed cyclically, so evicting the least recently
 * used would always miss. One makes way only once it has been idle.
 */
final class KeyCache<M> {
  private static final long IDLE = Duration.ofHours(2).toMillis();

  private final Map<String, CacheEntry<M>> entries = new LinkedHashMap<>(16, 0.75f, true);
  private final int mostKeys;
  private long mostBytes;
  private long bytes;

  interface Writer<M> {
    void write(String key, CacheEntry<M> cached) throws Exception;
  }

  KeyCache(int mostKeys, long mostBytes) {
    this.mostKeys = mostKeys;
    this.mostBytes = mostBytes;
  }

  @Nullable CacheEntry<M> get(String key) {
    return entries.get(key);
  }

  /** Returns whether the key is on the heap now. Idle ones that make way for it are written out. */
  boolean admit(String key, CacheEntry<M> cached, long size, long now, Writer<M> writer)
      throws Exception {
    cached.usedAt = now;
    if (cached.heapBytes > 0) {
      return true;
    }
    while (entries.size() >= mostKeys || bytes + size > mostBytes) {
      Map.Entry<String, CacheEntry<M>> eldest =
          entries.isEmpty() ? null : entries.entrySet().iterator().next();
      if (eldest == null || eldest.getValue().usedAt + IDLE >= now) {
        return false;
      }
      evict(eldest, writer);
    }
    cached.heapBytes = size;
    bytes += size;
    entries.put(key, cached);
    return true;
  }

  /** Keys that no longer fit are written out. */
  void resize(long newBytes, Writer<M> writer) throws Exception {
    mostBytes = newBytes;
    while (bytes > mostBytes) {
      evict(entries.entrySet().iterator().next(), writer);
    }
  }

  private void evict(Map.Entry<String, CacheEntry<M>> entry, Writer<M> writer) throws Exception {
    if (entry.getValue().changed) {
      writer.write(entry.getKey(), entry.getValue());
    }
    remove(entry.getKey());
  }

  void remove(String key) {
    CacheEntry<M> cached = entries.remove(key);
    bytes -= cached == null ? 0 : cached.heapBytes;
  }

  void writeChanged(Writer<M> writer) throws Exception {
    for (Map.Entry<String, CacheEntry<M>> entry : entries.entrySet()) {
      if (entry.getValue().changed) {
        writer.write(entry.getKey(), entry.getValue());
      }
    }
  }
}
