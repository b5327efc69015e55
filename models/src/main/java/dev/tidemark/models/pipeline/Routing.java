package dev.tidemark.models.pipeline;

import dev.tidemark.models.anomaly.Finding;
import dev.tidemark.models.calibration.Forecast;
import dev.tidemark.models.pool.PoolSum;
import dev.tidemark.models.series.Kind;
import dev.tidemark.models.series.Reading;

/**
 * Which records go to which stage, and under which key. Keys are stored, so they can never change.
 */
public final class Routing {
  private Routing() {}

  public static boolean isEntity(Reading reading) {
    return reading.series().kind() == Kind.ENTITY;
  }

  public static boolean isMember(Reading reading) {
    return reading.traits().pool() != null;
  }

  public static boolean isPool(Forecast forecast) {
    return forecast.reading().series().kind() == Kind.POOL;
  }

  public static String seriesKey(Reading reading) {
    return reading.series().id();
  }

  public static String poolSeriesKey(Reading member) {
    return PoolSum.seriesOf(member).id();
  }

  public static String incidentKey(Finding finding) {
    return "incidents";
  }

  public static String poolKey(Forecast forecast) {
    return forecast.reading().series().name();
  }
}
