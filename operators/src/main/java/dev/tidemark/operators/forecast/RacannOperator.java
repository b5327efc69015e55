package dev.tidemark.operators.forecast;

import dev.tidemark.models.learning.Draft;
import dev.tidemark.models.learning.Observation;
import dev.tidemark.models.series.Lifetime;
import dev.tidemark.models.thesis.Engine;
import dev.tidemark.models.thesis.RacannCohort;
import dev.tidemark.operators.state.Formats;
import dev.tidemark.operators.state.HeapBudget;
import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.util.function.SerializableSupplier;

/** The thesis's model, on whatever engine it is given. */
public final class RacannOperator extends CohortOperator<RacannCohort> {
  private static final long serialVersionUID = 1;

  private final SerializableSupplier<Engine> engines;
  private transient Engine engine;

  public RacannOperator(SerializableSupplier<Engine> engines, HeapBudget budget) {
    super(Formats.RACANN, RacannCohort::new, budget);
    this.engines = engines;
  }

  @Override
  public void open() throws Exception {
    super.open();
    engine = engines.get();
  }

  @Override
  long advance(RacannCohort cohort, long end, List<Observation> observations, Consumer<Draft> out) {
    cohort.advance(observations, engine, out);
    return Lifetime.expiry(end, observations.get(0).reading().length(), cohort.steps());
  }
}
