package dev.tidemark.operators.batch;

import static java.util.Objects.requireNonNull;

import dev.tidemark.models.series.Reading;
import dev.tidemark.models.series.SeriesTtl;
import dev.tidemark.models.spot.allocation.AllocatorInput;
import dev.tidemark.models.spot.allocation.InstanceCatalogue;
import dev.tidemark.models.spot.batch.ArrivalCounter;
import dev.tidemark.models.spot.batch.BatchJob;
import dev.tidemark.models.spot.batch.ClassWindowStats;
import dev.tidemark.operators.metrics.CounterMetric;
import dev.tidemark.operators.records.InputRecord;
import dev.tidemark.operators.state.Formats;
import dev.tidemark.operators.state.HeapBudget;
import dev.tidemark.operators.state.StepBuffer;
import dev.tidemark.operators.state.StepClosingOperator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;

/** Holds a window's jobs until it closes, then emits a reading for each class. */
public final class ArrivalsOperator extends StepClosingOperator<Reading, ArrivalCounter> {
  /**
   * Each closed window, and the market's updates, stamped with the end of the window that they
   * count for.
   */
  public static final OutputTag<AllocatorInput> NEWS =
      new OutputTag<>("news", Formats.NEWS.type(AllocatorInput.class));

  private static final int JOBS_ON_HEAP = 200_000;

  private final InstanceCatalogue catalogue;
  private transient StepBuffer<BatchJob> open;
  private transient CounterMetric oversize;

  public ArrivalsOperator(InstanceCatalogue catalogue) {
    super(Formats.ARRIVALS, ArrivalCounter::new, HeapBudget.forKeys(1));
    this.catalogue = catalogue;
  }

  @Override
  public void open() throws Exception {
    super.open();
    open = buffer(Formats.JOB, JOBS_ON_HEAP);
    oversize = new CounterMetric(getRuntimeContext(), "oversize");
  }

  @Override
  public void processElement(StreamRecord<InputRecord> record) throws Exception {
    if (record.getValue() instanceof InputRecord.Quoted quoted) {
      // The market holds no window open, so an update that comes late counts for the next.
      output.collect(
          NEWS,
          new StreamRecord<>(
              quoted.update(),
              BatchJob.windowEnd(Math.max(quoted.update().time(), closedThrough() + 1))));
      return;
    }
    BatchJob job = ((InputRecord.Submitted) record.getValue()).job();
    long end = BatchJob.windowEnd(job.time());
    if (admit(record.getValue(), end)) {
      open.add(end, job);
      update(
          Long.MIN_VALUE,
          arrivals -> {
            arrivals.sawJob(end);
            return SeriesTtl.longest(arrivals.lastJob(), BatchJob.WINDOW);
          });
    }
  }

  @Override
  protected void closeStep(long end) throws Exception {
    Map<Boolean, List<BatchJob>> fitting =
        open.take(end).stream().collect(Collectors.partitioningBy(catalogue::fits));
    List<BatchJob> tooLarge = requireNonNull(fitting.get(false));
    tooLarge.forEach(job -> oversize.increment());
    update(
        Long.MIN_VALUE,
        arrivals -> {
          if (end <= arrivals.lastJob() || isWithinInput(end)) {
            beginClosing(end);
            List<ClassWindowStats> classStats =
                arrivals.close(
                    end,
                    requireNonNull(fitting.get(true)),
                    tooLarge.isEmpty(),
                    catalogue.classes(),
                    reading -> output.collect(new StreamRecord<>(reading, end)));
            output.collect(
                NEWS,
                new StreamRecord<>(
                    new AllocatorInput.Closed(
                        end + 1 - BatchJob.WINDOW,
                        classStats,
                        tooLarge.stream().mapToLong(BatchJob::count).sum()),
                    end));
            if (arrivals.continuesAfter(end)) {
              closeAt(end + BatchJob.WINDOW);
            }
          }
          return SeriesTtl.longest(arrivals.lastJob(), BatchJob.WINDOW);
        });
  }
}
