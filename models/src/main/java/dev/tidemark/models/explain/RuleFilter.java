package dev.tidemark.models.explain;

import java.io.Serializable;

/**
 * The rule filter: the thresholds that a rule must meet to be kept.
 *
 * @param noCoverage the share of samples up to which a rule's coverage is 0: r1 of equation 11
 * @param fullCoverage the share from which it is 1: r2
 * @param features how many of the most influential inputs give rules
 */
public record RuleFilter(
    double leastUsefulness,
    double mostOutlier,
    double leastLift,
    double noCoverage,
    double fullCoverage,
    int features)
    implements Serializable {
  /** Equation 11, with its third branch corrected. */
  double coverage(double share) {
    double along = Math.max(0, Math.min(1, (share - noCoverage) / (fullCoverage - noCoverage)));
    return along < 0.5 ? 2 * along * along : 1 - 2 * (1 - along) * (1 - along);
  }

  boolean admit(Rule rule) {
    return rule.usefulness() >= leastUsefulness
        && rule.outlier() <= mostOutlier
        && rule.lift() >= leastLift;
  }
}
