package dev.tidemark.operators.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.models.series.Resampler;
import dev.tidemark.models.series.Sample;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.series.SeriesMetadata;
import dev.tidemark.operators.Harness;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StepBufferTest {
  private static final int STEPS = 30;

  /** Emits its samples when their step closes. A sample's time is its step's end. */
  private static final class Delay extends CachedStateOperator<Sample, Sample, Resampler> {
    private static final long serialVersionUID = 1;

    private final int capacity;
    private final long pageSize;
    private transient StepBuffer<Sample> buffer;

    Delay(int capacity, long pageSize) {
      super(Formats.RESAMPLER, Resampler::new, HeapBudget.forKeys(0));
      this.capacity = capacity;
      this.pageSize = pageSize;
    }

    @Override
    public void open() throws Exception {
      super.open();
      buffer =
          new StepBuffer<>(getKeyedStateBackend(), Formats.SAMPLE, capacity, pageSize, sample -> 1);
    }

    @Override
    public void processElement(StreamRecord<Sample> record) throws Exception {
      buffer.add(record.getValue().measurement().time(), record.getValue());
      closeAt(record.getValue().measurement().time());
    }

    @Override
    protected void closeStep(long end) throws Exception {
      buffer.take(end).forEach(sample -> output.collect(new StreamRecord<>(sample)));
    }
  }

  @ParameterizedTest
  @CsvSource({"0, 1000", "25, 1000", "25, 4", "1000, 1000", "1000, 4"})
  void eachValueComesOutOnceAndLeavesNothingBehindAcrossCheckpointsAndRestarts(
      int capacity, long pageSize) throws Exception {
    Random random = new Random(1);
    List<Double> sent = new ArrayList<>();
    List<Double> taken = new ArrayList<>();
    OperatorSubtaskState saved = null;
    for (int first : new int[] {1, 1 + STEPS}) {
      Delay delay = new Delay(capacity, pageSize);
      try (var harness =
          new Harness<>(delay, (Sample sample) -> sample.series().id(), Formats.SAMPLE, saved)) {
        for (int step = first; step < first + STEPS; step++) {
          for (int left = random.nextInt(30); left > 0; left--) {
            double value = sent.size();
            sent.add(value);
            harness.processElement(
                Sample.of(
                    SeriesKey.entity("host-" + random.nextInt(4), "cpu"),
                    step + random.nextInt(2),
                    value,
                    SeriesMetadata.NONE),
                0);
            if (random.nextInt(8) == 0) {
              delay.buffer.flush();
            }
          }
          harness.processWatermark(step);
        }
        if (saved == null) {
          delay.buffer.flush();
          saved = harness.snapshot(1, 1);
        } else {
          harness.processWatermark(first + STEPS);
          assertThat(harness.storedEntries()).isZero();
        }
        harness.extractOutputValues().forEach(sample -> taken.add(sample.measurement().value()));
      }
    }

    assertThat(taken).containsExactlyInAnyOrderElementsOf(sent);
  }
}
