package dev.tidemark.operators.state;

import dev.tidemark.models.storage.SplitState;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Function;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.util.function.ThrowingConsumer;

/** Where the slow part of the current key's {@link SplitState} is stored. */
record SlowPartState<M, P>(ValueState<P> stored, Function<M, SplitState<P>> whole) {
  void load(M memory) throws IOException {
    Optional.ofNullable(stored.value())
        .ifPresent(part -> whole.apply(memory).restoreSlowPart(part));
  }

  void save(M memory) {
    whole
        .apply(memory)
        .takeSlowPartIfChanged()
        .ifPresent(ThrowingConsumer.unchecked(stored::update));
  }
}
