package dev.tidemark.models.forecast.features;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.models.ForecastFixture;
import dev.tidemark.models.storage.IndexedStore;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class HistoryTest {
  @Test
  void savingAndLoadingAtRandomLosesNothingAndLeavesNothingBehind() throws IOException {
    Random random = new Random(1);
    IndexedStore<History.Chunk> store = IndexedStore.inMemory();
    Map<Long, Float> truth = new HashMap<>();
    History history = new History();
    long step = 1000;
    for (int i = 0; i < 3000; i++) {
      step += random.nextInt(100) == 0 ? 1 + random.nextInt(3000) : 1;
      truth.put(step, random.nextFloat());
      history.add(step, truth.get(step), step - 1000);
      if (random.nextInt(50) == 0) {
        history = reloaded(history, store);
        for (long past = step - 1000; past <= step + 5; past++) {
          assertThat(Float.valueOf(history.get(past)))
              .isEqualTo(truth.getOrDefault(past, Float.NaN));
        }
        assertThat(
                LongStream.range(0, step)
                    .limit(1000)
                    .filter(number -> store.get(number) != null)
                    .count())
            .isBetween(1L, 5L);
      }
    }
  }

  @Test
  void aHistoryThatIsReloadedAtEveryStepSeldomRewritesItsChunk() throws IOException {
    IndexedStore<History.Chunk> store = IndexedStore.inMemory();
    Set<History.Chunk> written = new HashSet<>();
    History history = new History();
    int steps = 600;
    for (int step = 0; step < steps; step++) {
      history.add(step, step, 0);
      history = reloaded(history, store);
      written.add(store.get(step / 256));
    }
    for (int step = 0; step < steps; step++) {
      assertThat(history.get(step)).isEqualTo((float) step);
    }
    assertThat(written).hasSizeLessThan(steps / 15);
  }

  private static History reloaded(History history, IndexedStore<History.Chunk> store)
      throws IOException {
    history.save(asStored(store));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    history.writeIndex(new DataOutputStream(bytes));
    History loaded = new History();
    loaded.readIndex(new DataInputStream(new ByteArrayInputStream(bytes.toByteArray())));
    loaded.load(asStored(store));
    return loaded;
  }

  /** Chunks pass through their bytes, so that the shelf shares no array with a history. */
  private static IndexedStore<History.Chunk> asStored(IndexedStore<History.Chunk> store) {
    return new IndexedStore<>() {
      @Override
      public History.Chunk get(long number) {
        return store.get(number) == null ? null : copy(store.get(number));
      }

      @Override
      public void put(long number, History.Chunk chunk) {
        store.put(number, copy(chunk));
      }

      @Override
      public void remove(long number) {
        store.remove(number);
      }
    };
  }

  private static History.Chunk copy(History.Chunk chunk) {
    try {
      return ForecastFixture.copy(chunk, History.Chunk::write, History.Chunk::read);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
