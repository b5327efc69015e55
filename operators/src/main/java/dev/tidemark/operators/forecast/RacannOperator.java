package dev.tidemark.operators.forecast;

import dev.tidemark.models.forecast.learning.FeatureRecord;
import dev.tidemark.models.forecast.learning.RawForecast;
import dev.tidemark.models.racann.RacannBackend;
import dev.tidemark.models.racann.RacannCohort;
import dev.tidemark.models.series.SeriesTtl;
import dev.tidemark.operators.state.Formats;
import dev.tidemark.operators.state.HeapBudget;
import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.util.function.SerializableSupplier;

/** The thesis's model, on whatever backend it is given. */
public final class RacannOperator extends CohortOperator<RacannCohort> {

  private final SerializableSupplier<RacannBackend> backends;
  private transient RacannBackend backend;

  public RacannOperator(SerializableSupplier<RacannBackend> backends, HeapBudget budget) {
    super(Formats.RACANN, RacannCohort::new, budget);
    this.backends = backends;
  }

  @Override
  public void open() throws Exception {
    super.open();
    backend = backends.get();
  }

  @Override
  long advance(
      RacannCohort cohort, long end, List<FeatureRecord> observations, Consumer<RawForecast> out) {
    cohort.advance(observations, backend, out);
    return SeriesTtl.expiry(end, observations.get(0).reading().length(), cohort.steps());
  }
}
