package dev.tidemark.operators.state;

import dev.tidemark.models.storage.SplitState;
import java.util.Optional;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.util.function.CheckedSupplier;
import org.apache.flink.util.function.ThrowingConsumer;

/** Where the slow part of the current key's {@link SplitState} is stored. */
public record SlowPartState<P>(ValueState<P> stored) {
  public void load(SplitState<P> into) {
    CheckedSupplier.unchecked(() -> Optional.ofNullable(stored.value()))
        .get()
        .ifPresent(into::restoreSlowPart);
  }

  public void save(SplitState<P> from) {
    from.takeSlowPartIfChanged().ifPresent(ThrowingConsumer.unchecked(stored::update));
  }

  public void clear() {
    stored.clear();
  }
}
