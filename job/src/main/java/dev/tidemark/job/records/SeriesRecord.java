package dev.tidemark.job.records;

import dev.tidemark.models.series.DisplayFormat;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.series.SeriesKind;

/** A record about one series. One of its entity, pool and class of arrivals is set. */
public sealed interface SeriesRecord extends JobRecord permits ForecastRecord, AnomalyRecord {
  String entity();

  String pool();

  String arrivals();

  String resource();

  /** Empty unless the series is of this kind. */
  static String nameIf(SeriesKind kind, SeriesKey series) {
    return series.kind() == kind ? series.name() : "";
  }

  /** What the series measures, without the resource. */
  default String subject() {
    return pool().isEmpty() ? entity() + arrivals() : "pool " + pool();
  }

  default String printableName() {
    return DisplayFormat.printable(subject() + " " + resource());
  }
}
