package dev.tidemark.operators.batch;

import dev.tidemark.models.spot.allocation.Allocation;
import dev.tidemark.models.spot.allocation.Allocator;
import dev.tidemark.models.spot.allocation.AllocatorInput;
import dev.tidemark.models.spot.allocation.Annealing;
import dev.tidemark.models.spot.allocation.InstanceCatalogue;
import dev.tidemark.models.spot.batch.BatchJob;
import dev.tidemark.operators.state.CachedStateOperator;
import dev.tidemark.operators.state.Formats;
import dev.tidemark.operators.state.HeapBudget;
import dev.tidemark.operators.state.StepBuffer;
import java.util.List;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Buffers the inputs of a window, and plans the next. */
public final class AllocateOperator
    extends CachedStateOperator<AllocatorInput, Allocation, Allocator> {
  private static final int NEWS_ON_HEAP = 50_000;

  private final InstanceCatalogue catalogue;
  private transient StepBuffer<AllocatorInput> open;
  private transient volatile double hourlyCost;

  public AllocateOperator(InstanceCatalogue catalogue) {
    super(Formats.ALLOCATOR, Allocator::new, HeapBudget.forKeys(1));
    this.catalogue = catalogue;
  }

  @Override
  public void open() throws Exception {
    super.open();
    open = buffer(Formats.NEWS, NEWS_ON_HEAP);
    getMetricGroup().gauge("hourlyCost", () -> hourlyCost);
  }

  @Override
  public void processElement(StreamRecord<AllocatorInput> record) throws Exception {
    long end = BatchJob.windowEnd(record.getTimestamp());
    open.add(end, record.getValue());
    closeAt(end);
  }

  @Override
  protected void closeStep(long end) throws Exception {
    List<AllocatorInput> heard = open.take(end);
    update(
        Long.MIN_VALUE,
        allocator -> {
          allocator
              .close(heard, catalogue, new Annealing())
              .ifPresent(
                  allocation -> {
                    hourlyCost = allocation.plan().hourlyCost();
                    output.collect(new StreamRecord<>(allocation, end));
                  });
          // A price stands until it changes, and the state is as small as the catalogue.
          return Long.MAX_VALUE / 4;
        });
  }
}
