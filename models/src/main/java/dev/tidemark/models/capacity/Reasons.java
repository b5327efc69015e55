package dev.tidemark.models.capacity;

import dev.tidemark.models.series.DisplayFormat;
import dev.tidemark.models.series.Reading;
import java.time.ZoneId;

/** The wording of a decision's reason. */
final class Reasons {
  private Reasons() {}

  /** What is expected, what is provided for, and how that makes the units. */
  static String need(ResourceRequirement need, int units, ScalingPolicy policy, ZoneId zone) {
    Constraint constraint = need.constraint();
    Reading reading = need.reading();
    double share = constraint.share();
    String outlook =
        nameOf(constraint)
            + " is "
            + (reading.isSaturated() ? "at least " : "")
            + DisplayFormat.amount(share * reading.value())
            + " now";
    if (need.time() > reading.time()) {
      outlook +=
          " and expected at "
              + DisplayFormat.amount(share * need.expected())
              + " by "
              + DisplayFormat.clockWithZone(need.time(), zone);
    }
    if (need.plan() == 0 && need.peak() > 0) {
      return outlook + ", which is too little to start a unit";
    }
    return outlook
        + "; providing for "
        + DisplayFormat.amount(share * need.peak())
        + (need.keepsUnits() ? " (what is already there)" : "")
        + " at "
        + DisplayFormat.amount(constraint.size())
        + " a unit"
        + (need.plan() > need.peak() / constraint.supply()
            ? ", of which a new one uses " + percent(need.overhead()) + " itself,"
            : "")
        + (policy.headroom() > 1 ? " with " + percent(policy.headroom() - 1) + " headroom" : "")
        + " takes "
        + DisplayFormat.count(units, "unit");
  }

  static String nameOf(Constraint constraint) {
    return constraint.resource()
        + (constraint.share() < 1 ? " of the container " + constraint.container().name() : "");
  }

  static String limit(ScalingPolicy.Limits limits, int units, int wanted) {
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
