package dev.tidemark.cli.records;

import dev.tidemark.models.series.Words;

/** A record about one series. One of its entity, pool and class of arrivals is set. */
public interface SeriesRecord {
  String entity();

  String pool();

  String arrivals();

  String resource();

  /** What the series measures, without the resource. */
  default String subject() {
    return pool().isEmpty() ? entity() + arrivals() : "pool " + pool();
  }

  default String printableName() {
    return Words.printable(subject() + " " + resource());
  }

  /** The name of its chart. An entity is quoted if it would otherwise pass for a pool. */
  default String chartName() {
    boolean ambiguous = entity().startsWith("pool ") || entity().startsWith("\"");
    return (ambiguous ? '"' + entity() + '"' : subject()) + " · " + resource();
  }
}
