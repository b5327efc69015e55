package dev.tidemark.models.pipeline;

import dev.tidemark.models.anomaly.IncidentEvidence;
import dev.tidemark.models.capacity.demand.PoolDemandAggregator;
import dev.tidemark.models.forecast.calibration.Forecast;
import dev.tidemark.models.series.Reading;
import dev.tidemark.models.series.SeriesKind;

/**
 * Which records go to which stage, and under which key. Keys are stored, so they can never change.
 */
public final class Routing {
  private Routing() {}

  public static boolean isEntity(Reading reading) {
    return reading.series().kind() == SeriesKind.ENTITY;
  }

  public static boolean isMember(Reading reading) {
    return reading.metadata().pool() != null;
  }

  public static boolean isPool(Forecast forecast) {
    return forecast.reading().series().kind() == SeriesKind.POOL;
  }

  public static String seriesKey(Reading reading) {
    return reading.series().id();
  }

  public static String poolSeriesKey(Reading member) {
    return PoolDemandAggregator.seriesOf(member).id();
  }

  public static String incidentKey(IncidentEvidence evidence) {
    return "incidents";
  }

  public static String poolKey(Forecast forecast) {
    return forecast.reading().series().name();
  }
}
