package dev.tidemark.cli.backtest;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.util.function.SerializableFunction;
import org.apache.flink.util.function.SerializableSupplier;

/** Lets the command read streams of a job that runs in its own process. */
final class StreamCollectors implements AutoCloseable {
  private static final Map<UUID, Object> SHARED = new ConcurrentHashMap<>();

  private final List<UUID> ids = new ArrayList<>();

  /** Makes a value reachable from functions that Flink has serialized. */
  @SuppressWarnings("unchecked") // The id is that of a T.
  <T> SerializableSupplier<T> share(T value) {
    UUID id = UUID.randomUUID();
    ids.add(id);
    SHARED.put(id, value);
    return () -> (T) requireNonNull(SHARED.get(id));
  }

  /** Passes a stream's records on, from one thread, in order of time and key. */
  <T> void tap(
      String name, DataStream<T> stream, SerializableFunction<T, String> key, Consumer<T> target) {
    stream
        .sinkTo(new OrderedSink<>(share(target), key))
        .name("Collect " + name)
        .uid("collect-" + name)
        .setParallelism(1);
  }

  @Override
  public void close() {
    ids.forEach(SHARED::remove);
  }
}
