package dev.tidemark.models.capacity;

import java.util.List;
import java.util.Optional;

/**
 * The rules between a forecast's need and a decision, for one step.
 *
 * @param previous the units of the decision before
 */
record ScalingRules(ScalingPolicy policy, DecisionHistory history, long time, int previous) {
  private static final double GROWTH_WHEN_SATURATED = 2;

  /** Saturation hides how much is needed, so the pool grows by a factor until it lifts. */
  static Target growIfSaturated(Target target, Constraint constraint) {
    if (!constraint.reading().isSaturated()) {
      return target;
    }
    double serving =
        Double.isNaN(constraint.reading().metadata().capacity())
            ? Math.max(constraint.servingUnits(), constraint.load())
            : constraint.servingUnits();
    int grown = Math.max(target.units(), UnitSpec.covering(GROWTH_WHEN_SATURATED * serving));
    return target
        .holding(
            grown,
            "most members are at their "
                + constraint.resource()
                + " limit, which hides demand, so it asks for "
                + grown)
        .marked(Decision.Status.SATURATED);
  }

  /** The delay only slows a fall. It never adds units for a need that has passed. */
  Target delayScaleDown(Target target) {
    int highest =
        history
            .since(time - policy.scaleDownDelay().toMillis())
            .mapToInt(DecisionHistory.Entry::needed)
            .max()
            .orElse(0);
    int kept = Math.min(highest, previous);
    return target.atLeast(kept, "it keeps " + kept + " for a need within the scale-down delay");
  }

  Target holdThroughCollapse(Target target, List<Constraint> deciding) {
    return deciding.stream()
        .filter(constraint -> constraint.reading().isCollapsed())
        .findFirst()
        .map(
            collapsed ->
                target
                    .holding(
                        previous,
                        collapsed.resource()
                            + " has fallen far below the usual, as in an outage, so capacity holds for its return")
                    .marked(Decision.Status.COLLAPSED))
        .orElse(target);
  }

  Target holdWhileStale(Target target, Optional<String> absence) {
    return absence
        .map(
            missing ->
                target
                    .holding(previous, missing + ", so it doesn't shrink")
                    .marked(Decision.Status.STALE))
        .orElse(target);
  }

  /**
   * Makes a rise large enough for the autoscaler to carry it out, and leaves out a fall that it
   * would ignore.
   */
  Target clearTolerance(Target target, int members, double tolerance) {
    // A pool that is near the last decision, and has had time to follow it, was left as it is.
    boolean ignored =
        isWithin(previous, members, tolerance)
            && history.newest(policy.lead()).allMatch(entry -> entry.units() == previous);
    int present = ignored ? members : previous;
    if (target.units() == present || !isWithin(target.units(), present, tolerance)) {
      return target;
    }
    int units = target.units() < present ? present : (int) (present * (1 + tolerance) + 1e-9) + 1;
    return target.to(
        units,
        "the autoscaler ignores a change within "
            + Reasons.percent(tolerance)
            + " of "
            + present
            + ", so it asks for "
            + units);
  }

  private static boolean isWithin(int asked, int present, double tolerance) {
    return Math.abs(asked - present) <= tolerance * present + 1e-9;
  }

  Target stopGrowth(Target target, Constraint limiting, double cap) {
    int most = Math.max(previous, UnitSpec.covering(cap));
    return target.units() <= most
        ? target
        : target
            .to(
                most,
                "more members haven't lowered each one's "
                    + Reasons.nameOf(limiting)
                    + " and the work hasn't grown, so growth stops at "
                    + most)
            .marked(Decision.Status.GROWTH_STOPPED);
  }

  Target applyLimits(Target target) {
    int units = policy.limits().apply(target.units(), previous);
    return units == target.units()
        ? target
        : target
            .to(units, Reasons.limit(policy.limits(), units, target.units()))
            .marked(Decision.Status.AT_LIMIT);
  }
}
