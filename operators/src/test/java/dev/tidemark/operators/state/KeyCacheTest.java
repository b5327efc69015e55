package dev.tidemark.operators.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;

class KeyCacheTest {
  private static final long HOUR = 3_600_000;
  private final KeyCache<String> cache = new KeyCache<>(100, 30);
  private final List<String> written = new ArrayList<>();

  private boolean use(String key, long size, long now) throws Exception {
    CacheEntry<String> cached =
        Objects.requireNonNullElseGet(cache.get(key), () -> new CacheEntry<>(key, 0));
    cached.changed = true;
    return cache.admit(key, cached, size, now, (name, state) -> written.add(name));
  }

  @Test
  void keysInUseStayAndIdleOnesMakeWayAfterBeingWritten() throws Exception {
    for (long now = 0; now <= 5 * HOUR; now += HOUR) {
      assertThat(
              List.of(
                  use("a", 10, now), use("b", 10, now), use("c", 10, now), use("pool", 20, now)))
          .containsExactly(true, true, true, false);
    }
    assertThat(written).isEmpty();

    assertThat(List.of(use("b", 10, 8 * HOUR), use("pool", 20, 8 * HOUR), use("a", 10, 8 * HOUR)))
        .containsExactly(true, true, false);
    assertThat(written).containsExactly("a", "c");
  }

  @Test
  void aCacheThatShrinksWritesOutTheKeysThatWereUsedFirst() throws Exception {
    for (String key : List.of("a", "b", "c")) {
      use(key, 10, 0);
    }

    cache.resize(15, (name, state) -> written.add(name));

    assertThat(written).containsExactly("a", "b");
    assertThat(List.of(use("a", 10, 0), use("c", 10, 0))).containsExactly(false, true);
  }
}
