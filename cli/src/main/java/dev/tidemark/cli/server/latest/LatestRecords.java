package dev.tidemark.cli.server.latest;

import dev.tidemark.job.records.AnomalyRecord;
import dev.tidemark.job.records.DecisionRecord;
import dev.tidemark.job.records.ForecastRecord;
import dev.tidemark.job.records.JobRecord;
import dev.tidemark.job.settings.Settings;

/** What the output topics last said. */
public record LatestRecords(
    LatestDecisions decisions, LatestForecasts forecasts, OpenIncidents incidents) {
  /** A pool is forgotten once its last decision is so many milliseconds older than the newest. */
  public static LatestRecords of(Settings settings, long retention) {
    LatestDecisions decisions = new LatestDecisions(settings.pipeline(), retention);
    return new LatestRecords(decisions, new LatestForecasts(decisions), new OpenIncidents());
  }

  public void accept(JobRecord record, byte[] json) {
    if (record instanceof DecisionRecord decision) {
      decisions.accept(decision, json);
    } else if (record instanceof ForecastRecord forecast && !forecast.pool().isEmpty()) {
      forecasts.accept(forecast);
    } else if (record instanceof AnomalyRecord anomaly) {
      incidents.accept(anomaly);
    }
  }
}
