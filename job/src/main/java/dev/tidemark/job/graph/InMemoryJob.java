package dev.tidemark.job.graph;

import dev.tidemark.job.calendar.CalendarLookup;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.models.forecast.network.Model;
import dev.tidemark.models.pipeline.InMemoryPipeline;
import dev.tidemark.models.pipeline.LearnFunction;

/** The in-memory pipeline that matches the job of some settings. */
public final class InMemoryJob {
  private InMemoryJob() {}

  public static InMemoryPipeline of(Settings settings) {
    return new InMemoryPipeline(
        settings.pipeline(),
        Model.shipped(),
        LearnFunction.State::inMemory,
        new CalendarLookup(settings)::stamp);
  }
}
