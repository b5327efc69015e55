package dev.tidemark.operators.forecast;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.models.forecast.features.ChangedModel;
import dev.tidemark.models.forecast.features.SeriesFeatureState;
import dev.tidemark.models.forecast.features.StepClock;
import dev.tidemark.models.forecast.learning.FeatureRecord;
import dev.tidemark.models.forecast.learning.RawForecast;
import dev.tidemark.models.forecast.network.Model;
import dev.tidemark.models.numeric.QuantileGrid;
import dev.tidemark.models.pipeline.LearnFunction;
import dev.tidemark.models.series.Reading;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.series.SeriesMetadata;
import dev.tidemark.models.series.StepProvenance;
import dev.tidemark.models.series.Utilization;
import dev.tidemark.operators.Harness;
import dev.tidemark.operators.state.Formats;
import dev.tidemark.operators.state.HeapBudget;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.util.function.SerializableSupplier;
import org.apache.flink.util.function.ThrowingConsumer;
import org.junit.jupiter.api.Test;

class LearnOperatorTest {
  private static final long HOUR = 3_600_000;

  private final StepClock clock = new StepClock(HOUR, ZoneOffset.UTC);
  private final Map<String, SeriesFeatureState> memories = new HashMap<>();

  @Test
  void aStepThatWasOpenUnderTheOldModelClosesUnderTheNew() throws Exception {
    OperatorSubtaskState saved;
    try (var old = harness(Model::shipped, null)) {
      Model model = Model.shipped();
      for (int step = 1; step <= 100; step++) {
        old.processElement(observation(model, "a", step), 0);
        old.processWatermark(step * HOUR - 1);
      }
      saved = old.snapshot(1, 1);
    }
    Model changed = ChangedModel.create();
    try (var upgraded = harness(ChangedModel::create, saved)) {
      upgraded.processElement(observation(changed, "b", 100), 0);
      upgraded.processWatermark(101 * HOUR - 1);
      assertThat(upgraded.extractOutputValues())
          .extracting(raw -> raw.reading().series().name())
          .containsExactly("a", "b");
      upgraded.processElement(observation(changed, "a", 101), 0);
      saved = upgraded.snapshot(2, 2);
    }
    try (var restarted = harness(ChangedModel::create, saved)) {
      restarted.processWatermark(102 * HOUR - 1);
      assertThat(restarted.extractOutputValues())
          .singleElement()
          .satisfies(
              raw ->
                  assertThat(raw.horizons().get(0).network()[QuantileGrid.P50]).isBetween(0f, 7f));
    }
  }

  @Test
  void aLargeStepIsForecastAsItComesAndTheSameInAnyOrder() throws Exception {
    Model model = Model.shipped();
    List<List<FeatureRecord>> steps = new ArrayList<>();
    for (int step = 1; step <= 16; step++) {
      List<FeatureRecord> own = new ArrayList<>();
      for (int series = 0; series < 600; series++) {
        own.add(observation(model, "host-" + series, step));
      }
      steps.add(own);
    }
    Set<String> expected = new HashSet<>();
    LearnFunction.State whole = LearnFunction.State.inMemory();
    steps.forEach(
        step ->
            new LearnFunction(model, dropped -> {})
                .apply(whole, "cohort", 0, new ArrayList<>(step), raw -> expected.add(text(raw))));
    assertThat(whole.cohort().parts()).as("it has trained").isNotEmpty();

    List<RawForecast> rawForecasts = new ArrayList<>();
    Random random = new Random(1);
    steps.forEach(step -> Collections.shuffle(step, random));
    OperatorSubtaskState saved;
    try (var first = harness(Model::shipped, null)) {
      for (int step = 1; step <= 10; step++) {
        first.processWatermark(step * HOUR - 1);
        send(first, steps.get(step - 1).subList(0, step < 10 ? 600 : 400));
      }
      assertThat(first.extractOutputValues()).as("a part of the open step").hasSize(9 * 600 + 256);
      // Later steps must wait, and fill more than one page.
      steps.subList(10, 16).forEach(ThrowingConsumer.unchecked(step -> send(first, step)));
      saved = first.snapshot(1, 1);
      rawForecasts.addAll(first.extractOutputValues());
    }
    try (var restarted = harness(Model::shipped, saved)) {
      send(restarted, steps.get(9).subList(400, 600));
      restarted.processWatermark(17 * HOUR - 1);
      rawForecasts.addAll(restarted.extractOutputValues());
    }

    assertThat(rawForecasts).hasSize(16 * 600);
    assertThat(
            rawForecasts.stream()
                .map(LearnOperatorTest::text)
                .filter(text -> !expected.remove(text)))
        .isEmpty();
  }

  private static void send(
      Harness<FeatureRecord, RawForecast> harness, List<FeatureRecord> observations)
      throws Exception {
    for (FeatureRecord observation : observations) {
      harness.processElement(observation, 0);
    }
  }

  private static String text(RawForecast raw) {
    return raw.reading() + Arrays.toString(raw.horizons().get(0).network()) + raw.explanation();
  }

  private static Harness<FeatureRecord, RawForecast> harness(
      SerializableSupplier<Model> model, OperatorSubtaskState saved) throws Exception {
    return new Harness<>(
        new LearnOperator(HeapBudget.forKeys(10), model),
        observation -> "cohort",
        Formats.DRAFT,
        saved);
  }

  private FeatureRecord observation(Model model, String name, int step) {
    Reading reading =
        new Reading(
            SeriesKey.entity(name, "cpu"),
            step * HOUR,
            HOUR,
            step,
            Math.floorMod(step * name.hashCode(), 7),
            SeriesMetadata.NONE,
            new StepProvenance(step * HOUR, step * HOUR, 1, 0, false),
            Utilization.UNKNOWN,
            List.of());
    SeriesFeatureState memory = memories.computeIfAbsent(name, unused -> new SeriesFeatureState());
    memory.observe(clock, reading, IntStream.rangeClosed(1, 8).toArray());
    return new FeatureRecord(reading, model.features().of(clock, memory), true);
  }
}
