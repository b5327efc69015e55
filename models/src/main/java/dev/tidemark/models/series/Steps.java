package dev.tidemark.models.series;

/** Step boundaries, which are aligned to the epoch. */
public final class Steps {
  private Steps() {}

  /** The last millisecond of the step that a time lies in. */
  public static long endOf(long time, long stepLength) {
    return (Math.floorDiv(time, stepLength) + 1) * stepLength - 1;
  }
}
