package dev.tidemark.operators.state;

import dev.tidemark.models.storage.IndexedStore;
import java.util.Optional;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.util.function.CheckedSupplier;
import org.apache.flink.util.function.ThrowingRunnable;
import org.jspecify.annotations.Nullable;

/** An indexed store on Flink's map state, which holds the entries of the current key. */
public record MapStateStore<T>(MapState<Long, T> state) implements IndexedStore<T> {
  @Override
  public @Nullable T get(long number) {
    return CheckedSupplier.unchecked(() -> Optional.ofNullable(state.get(number)))
        .get()
        .orElse(null);
  }

  @Override
  public void put(long number, T value) {
    ThrowingRunnable.unchecked(() -> state.put(number, value)).run();
  }

  @Override
  public void remove(long number) {
    ThrowingRunnable.unchecked(() -> state.remove(number)).run();
  }
}
