package dev.tidemark.models.pipeline;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Runs a step function with its keyed state and timers on the heap. */
final class InMemoryStage<I, O, S> {
  private final StepFunction<I, O, S> function;
  private final Supplier<S> newState;
  private final Function<I, String> keyOf;
  private final Map<String, Entry<S>> entries = new HashMap<>();

  /** The keys that have asked for a wake-up. */
  private final Map<String, Long> wakeUps = new LinkedHashMap<>();

  private static final class Entry<S> {
    final S state;
    long expiry;

    Entry(S state) {
      this.state = state;
    }
  }

  InMemoryStage(StepFunction<I, O, S> function, Supplier<S> newState, Function<I, String> keyOf) {
    this.newState = newState;
    this.function = function;
    this.keyOf = keyOf;
  }

  /** Processes the step that ends at this time. */
  List<O> advance(long end, List<I> inputs) {
    Map<String, List<I>> byKey = new LinkedHashMap<>(2 * inputs.size());
    inputs.forEach(
        input ->
            byKey.computeIfAbsent(keyOf.apply(input), unused -> new ArrayList<>(1)).add(input));
    wakeUps.forEach(
        (key, due) -> {
          if (due <= end) {
            byKey.putIfAbsent(key, new ArrayList<>());
          }
        });
    List<O> outputs = new ArrayList<>(byKey.size());
    byKey.forEach((key, ofKey) -> apply(key, end, ofKey, outputs::add));
    return outputs;
  }

  private void apply(String key, long end, List<I> inputs, Consumer<O> out) {
    Entry<S> entry = entries.get(key);
    if (entry == null || end > entry.expiry) {
      entry = new Entry<>(newState.get());
      entries.put(key, entry);
    }
    entry.expiry = function.apply(entry.state, key, end, inputs, out);
    long wakeUp = function.wakeUp(entry.state, end);
    if (wakeUp == StepFunction.NEVER) {
      wakeUps.remove(key);
    } else {
      wakeUps.put(key, wakeUp);
    }
  }

  /** The earliest wake-up, or {@link StepFunction#NEVER}. */
  long nextWakeUp() {
    return wakeUps.values().stream().mapToLong(Long::longValue).min().orElse(StepFunction.NEVER);
  }

  Stream<Object> state(String key) {
    return Stream.ofNullable(entries.get(key)).map(entry -> entry.state);
  }

  Stream<S> states() {
    return entries.values().stream().map(entry -> entry.state);
  }
}
