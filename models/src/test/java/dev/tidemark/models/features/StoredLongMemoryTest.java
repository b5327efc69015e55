package dev.tidemark.models.features;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.models.ForecastFixture;
import dev.tidemark.models.series.Basis;
import dev.tidemark.models.series.Kind;
import dev.tidemark.models.series.Reading;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.series.Traits;
import dev.tidemark.models.series.Utilization;
import dev.tidemark.models.storage.Lists;
import dev.tidemark.models.storage.Shelf;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoredLongMemoryTest {
  private static final int[] HORIZONS = {1, 3};

  private static <T> byte[] bytes(T value, Lists.Encoding<T> encoding) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    encoding.write(value, new DataOutputStream(bytes));
    return bytes.toByteArray();
  }

  private static DataInput input(byte[] bytes) {
    return new DataInputStream(new ByteArrayInputStream(bytes));
  }

  @ParameterizedTest
  @ValueSource(strings = {"PT5M", "PT45M", "PT1H", "PT6H", "P1D"})
  void aSeriesThatIsRestoredAtEveryStepHasTheSameFeaturesAcrossGapsAndClockChanges(Duration length)
      throws IOException {
    Timeline timeline = new Timeline(length.toMillis(), ZoneId.of("Europe/Berlin"));
    Random random = new Random(1);
    SeriesMemory kept = new SeriesMemory();
    SeriesMemory restored = new SeriesMemory();
    Shelf<History.Chunk> chunks = Shelf.inMemory();
    byte[] stored = null;
    int writes = 0;
    int steps = 3000;
    long step = Instant.parse("2025-10-20T00:00:00Z").toEpochMilli() / length.toMillis();
    for (int i = 0; i < steps; i++) {
      step += i == 2500 ? 2L * timeline.week : random.nextInt(40) == 0 ? 1 + random.nextInt(30) : 1;
      float value = 10 + random.nextFloat();
      kept.observe(timeline, step, value, HORIZONS, Kind.ENTITY);
      restored.observe(timeline, step, value, HORIZONS, Kind.ENTITY);
      assertThat(
              Arrays.mismatch(
                  bytes(FeatureSet.SHIPPED.of(timeline, restored), Features::write),
                  bytes(FeatureSet.SHIPPED.of(timeline, kept), Features::write)))
          .as("step %d", i)
          .isNegative();

      restored.history().save(chunks);
      Optional<LongMemory> due = restored.takeSlowPartIfChanged();
      if (due.isPresent()) {
        stored = bytes(due.get(), LongMemory::write);
        writes++;
      }
      restored = SeriesMemory.read(input(bytes(restored, SeriesMemory::write)));
      restored.history().load(chunks);
      restored.restoreSlowPart(LongMemory.read(input(stored)));
    }
    assertThat(writes).isLessThan(steps / timeline.hour);
  }

  @Test
  void seriesThatBeginTogetherStoreTheirsInDifferentSteps() {
    long length = 300_000;
    Timeline timeline = new Timeline(length, ZoneId.of("UTC"));
    int series = 480;
    int[] writes = new int[4 * timeline.hour];
    for (int i = 0; i < series; i++) {
      SeriesKey key = SeriesKey.entity("host-" + i, "cpu");
      SeriesMemory memory = new SeriesMemory();
      for (int step = 0; step < writes.length; step++) {
        long time = ForecastFixture.START + step * length;
        Basis basis = new Basis(time, time, 1, 0, false);
        memory.observe(
            timeline,
            new Reading(
                key,
                time,
                length,
                step + 1,
                10,
                Traits.NONE,
                basis,
                Utilization.UNKNOWN,
                List.of()),
            HORIZONS);
        writes[step] += memory.takeSlowPartIfChanged().isPresent() ? 1 : 0;
      }
    }
    assertThat(Arrays.stream(writes).skip(1)).allMatch(count -> count < series / 10);
    assertThat(Arrays.stream(writes).skip(2L * timeline.hour).sum()).isEqualTo(series);
  }
}
