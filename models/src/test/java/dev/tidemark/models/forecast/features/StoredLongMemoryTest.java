package dev.tidemark.models.forecast.features;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.models.ForecastFixture;
import dev.tidemark.models.series.Reading;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.series.SeriesKind;
import dev.tidemark.models.series.SeriesMetadata;
import dev.tidemark.models.series.StepProvenance;
import dev.tidemark.models.series.Utilization;
import dev.tidemark.models.storage.Codecs;
import dev.tidemark.models.storage.IndexedStore;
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

  private static <T> byte[] bytes(T value, Codecs.Encoding<T> encoding) throws IOException {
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
    StepClock clock = new StepClock(length.toMillis(), ZoneId.of("Europe/Berlin"));
    Random random = new Random(1);
    SeriesFeatureState kept = new SeriesFeatureState();
    SeriesFeatureState restored = new SeriesFeatureState();
    IndexedStore<History.Chunk> chunks = IndexedStore.inMemory();
    byte[] stored = null;
    int writes = 0;
    int steps = 3000;
    long step = Instant.parse("2025-10-20T00:00:00Z").toEpochMilli() / length.toMillis();
    for (int i = 0; i < steps; i++) {
      step += i == 2500 ? 2L * clock.week : random.nextInt(40) == 0 ? 1 + random.nextInt(30) : 1;
      float value = 10 + random.nextFloat();
      kept.observe(clock, step, value, HORIZONS, SeriesKind.ENTITY);
      restored.observe(clock, step, value, HORIZONS, SeriesKind.ENTITY);
      assertThat(
              Arrays.mismatch(
                  bytes(FeatureSet.SHIPPED.of(clock, restored), Features::write),
                  bytes(FeatureSet.SHIPPED.of(clock, kept), Features::write)))
          .as("step %d", i)
          .isNegative();

      restored.history().save(chunks);
      Optional<LongMemory> due = restored.takeSlowPartIfChanged();
      if (due.isPresent()) {
        stored = bytes(due.get(), LongMemory::write);
        writes++;
      }
      restored = SeriesFeatureState.read(input(bytes(restored, SeriesFeatureState::write)));
      restored.history().load(chunks);
      restored.restoreSlowPart(LongMemory.read(input(stored)));
    }
    assertThat(writes).isLessThan(steps / clock.hour);
  }

  @Test
  void seriesThatBeginTogetherStoreTheirsInDifferentSteps() {
    long length = 300_000;
    StepClock clock = new StepClock(length, ZoneId.of("UTC"));
    int series = 480;
    int[] writes = new int[4 * clock.hour];
    for (int i = 0; i < series; i++) {
      SeriesKey key = SeriesKey.entity("host-" + i, "cpu");
      SeriesFeatureState memory = new SeriesFeatureState();
      for (int step = 0; step < writes.length; step++) {
        long time = ForecastFixture.START + step * length;
        StepProvenance provenance = new StepProvenance(time, time, 1, 0, false);
        memory.observe(
            clock,
            new Reading(
                key,
                time,
                length,
                step + 1,
                10,
                SeriesMetadata.NONE,
                provenance,
                Utilization.UNKNOWN,
                List.of()),
            HORIZONS);
        writes[step] += memory.takeSlowPartIfChanged().isPresent() ? 1 : 0;
      }
    }
    assertThat(Arrays.stream(writes).skip(1)).allMatch(count -> count < series / 10);
    assertThat(Arrays.stream(writes).skip(2L * clock.hour).sum()).isEqualTo(series);
  }
}
