package dev.tidemark.operators.metrics;

import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.metrics.Counter;

/**
 * A counter metric that is also an accumulator, which Flink sums over subtasks for the job's
 * result.
 */
public final class CounterMetric {
  private final Counter counter;
  private final LongCounter total;

  public CounterMetric(RuntimeContext context, String name) {
    counter = context.getMetricGroup().counter(name);
    total = context.getLongCounter(name);
  }

  public void increment() {
    add(1);
  }

  public void add(long count) {
    counter.inc(count);
    total.add(count);
  }
}
