package dev.tidemark.models.capacity;

import dev.tidemark.models.series.Reading;
import dev.tidemark.models.series.Words;
import java.time.ZoneId;

/** The wording of a decision's reason. */
final class Reasons {
  private Reasons() {}

  /** What is expected, what is provided for, and how that makes the units. */
  static String need(ResourceRequirement need, int units, Policy policy, ZoneId zone) {
    Constraint constraint = need.constraint();
    Reading reading = need.reading();
    double share = constraint.share();
    String outlook =
        nameOf(constraint)
            + " is "
            + (reading.isSaturated() ? "at least " : "")
            + Words.amount(share * reading.value())
            + " now";
    if (need.time() > reading.time()) {
      outlook +=
          " and expected at "
              + Words.amount(share * need.expected())
              + " by "
              + Words.clockWithZone(need.time(), zone);
    }
    if (need.plan() == 0 && need.peak() > 0) {
      return outlook + ", which is too little to start a unit";
    }
    return outlook
        + "; providing for "
        + Words.amount(share * need.peak())
        + (need.keepsUnits() ? " (what is already there)" : "")
        + " at "
        + Words.amount(constraint.size())
        + " a unit"
        + (need.plan() > need.peak() / constraint.supply()
            ? ", of which a new one uses " + percent(need.overhead()) + " itself,"
            : "")
        + (policy.headroom() > 1 ? " with " + percent(policy.headroom() - 1) + " headroom" : "")
        + " takes "
        + Words.count(units, "unit");
  }

  static String nameOf(Constraint constraint) {
    return constraint.resource()
        + (constraint.share() < 1 ? " of the container " + constraint.container().name() : "");
  }

  static String limit(Policy.Limits limits, int units, int wanted) {
    if (units < wanted && units == limits.max()) {
      return "the maximum is " + units;
    }
    return units > wanted && units == limits.min()
        ? "the minimum is " + units
        : "the largest step is " + limits.maxStep() + ", which makes " + units;
  }

  static String percent(double share) {
    return Math.round(100 * share) + "%";
  }
}
