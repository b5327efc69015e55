package dev.tidemark.models.capacity;

import dev.tidemark.models.series.Reading;

/**
 * What a pool needs of one resource within the lead time.
 *
 * @param peak the demand to be ready for, never under the present one
 * @param expected the median forecast for the same step
 * @param time the start of that step
 * @param keepsUnits whether the peak is cut to the units that are already there
 * @param overhead the share of a unit that a member uses by existing
 */
record ResourceRequirement(
    Constraint constraint,
    double peak,
    double expected,
    long time,
    boolean keepsUnits,
    double overhead) {
  /** A pool without members gets one only if it may need this share of a unit. */
  private static final double WAKES_EMPTY_POOL = 0.5;

  Reading reading() {
    return constraint.reading();
  }

  /** The peak, in units. A unit that is added brings its own overhead, and so covers less. */
  double plan() {
    double units = peak / constraint.supply();
    if (reading().provenance().count() == 0 && units < WAKES_EMPTY_POOL) {
      return 0;
    }
    return units + Math.max(0, units - constraint.servingUnits()) * overhead / (1 - overhead);
  }
}
