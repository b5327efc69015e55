package dev.tidemark.models.series;

import java.util.Locale;

/** The kind of a series. Kinds learn apart, so naming pools changes no entity's forecast. */
public enum SeriesKind {
  ENTITY,
  POOL,
  ARRIVALS,

  /** A pod, or another member that only feeds its pool and has no forecast of its own. */
  MEMBER;

  private final String label = name().toLowerCase(Locale.ROOT);

  /** The kind as keys and records spell it. */
  public String label() {
    return label;
  }
}
