package dev.tidemark.operators.forecast;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidemark.models.ForecastFixture;
import dev.tidemark.models.pipeline.PipelineConfig;
import dev.tidemark.models.series.Reading;
import dev.tidemark.models.series.Sample;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.series.SeriesMetadata;
import dev.tidemark.operators.Harness;
import dev.tidemark.operators.records.InputRecord;
import dev.tidemark.operators.records.SourcePosition;
import dev.tidemark.operators.state.Formats;
import dev.tidemark.operators.state.HeapBudget;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResampleOperatorTest {
  private static final long STEP = 300_000;
  private static final long DAY = 288 * STEP;

  @Test
  void openStepsSurviveARestartAndClosedOnesStayClosed() throws Exception {
    OperatorSubtaskState saved;
    try (var before = harness(STEP, 10, null)) {
      before.processElement(sample("a", 0, 1), 0);
      before.processElement(sample("a", 2 * STEP, 2), 0);
      before.processWatermark(2 * STEP - 1);
      saved = before.snapshot(1, 1);
    }
    try (var after = harness(STEP, 10, saved)) {
      after.processElement(sample("new", STEP, 9), 0);
      after.processElement(sample("a", 2 * STEP + 1, 4), 0);
      after.processWatermark(3 * STEP - 1);

      assertThat(after.extractOutputValues())
          .extracting(Reading::time, Reading::count, Reading::value)
          .containsExactly(tuple(2 * STEP, 2L, 3.0));
      assertThat(after.getSideOutput(ResampleOperator.LATE))
          .extracting(StreamRecord::getValue)
          .containsExactly(sample("new", STEP, 9));
    }
  }

  @Test
  void anotherStepIsRefusedByName() throws Exception {
    try (var before = harness(STEP, 10, null)) {
      OperatorSubtaskState saved = before.snapshot(1, 1);
      assertThatThrownBy(() -> harness(60_000, 10, saved))
          .rootCause()
          .hasMessageContaining("step = PT5M");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 5, 1000})
  void silentSeriesLeaveNothingBehind(int onHeap) throws Exception {
    try (var harness = harness(STEP, onHeap, null)) {
      for (int i = 0; i < 60; i++) {
        harness.processElement(sample("pod-" + i / 3, i % 3 * STEP, 1), 0);
      }
      harness.processWatermark(DAY);
      assertThat(harness.entries()).isEqualTo(20);
      harness.processWatermark(DAY + 5 * STEP);
      assertThat(harness.entries()).isZero();
      assertThat(harness.numEventTimeTimers()).isZero();
    }
  }

  @Test
  void seriesAreWrittenAtOnceWhileCheckpointsKeepPaceWithStepsAndOnlyThen() throws Exception {
    try (var harness = harness(STEP, 10, null)) {
      List<Integer> storedBeforeCheckpoint = new ArrayList<>();
      int step = 0;
      for (int steps : new int[] {1, 1, 50, 1, 1}) {
        for (int i = 0; i < steps; i++) {
          harness.processElement(sample("a", step * STEP, 1), 0);
          harness.processWatermark(++step * STEP - 1);
        }
        harness.processElement(sample("new-" + step, step * STEP, 1), 0);
        harness.processWatermark(++step * STEP - 1);
        storedBeforeCheckpoint.add(harness.storedEntries());
        harness.snapshot(step, step);
      }
      assertThat(storedBeforeCheckpoint).containsExactly(0, 3, 3, 4, 6);
    }
  }

  @Test
  void aLeapOfTimeIsPassedOnAStepAtATime() throws Exception {
    try (var harness = harness(STEP, 10, null)) {
      harness.processElement(sample("a", 0, 1), 0);
      harness.processElement(sample("a", STEP, 1), 0);
      harness.processWatermark(10 * STEP);
      assertThat(harness.getOutput())
          .map(
              element ->
                  element instanceof Watermark mark
                      ? "mark " + mark.getTimestamp()
                      : "step " + ((StreamRecord<?>) element).getTimestamp())
          .containsExactly(
              "mark 299998", "step 299999", "mark 599998", "step 599999", "mark 3000000");
    }
  }

  private static Harness<InputRecord, Reading> harness(
      long step, int onHeap, OperatorSubtaskState saved) throws Exception {
    PipelineConfig config = ForecastFixture.config(Duration.ofMillis(step), ZoneOffset.UTC);
    return new Harness<>(
        new ResampleOperator(
            config, Map.of("step", config.step().toString()), HeapBudget.forKeys(onHeap)),
        input -> ((InputRecord.Accepted) input).sample().series().id(),
        Formats.READING,
        saved);
  }

  private static InputRecord sample(String entity, long time, double value) {
    return new InputRecord.Accepted(
        Sample.of(SeriesKey.entity(entity, "cpu"), time, value, SeriesMetadata.NONE),
        SourcePosition.line("f", 1));
  }
}
