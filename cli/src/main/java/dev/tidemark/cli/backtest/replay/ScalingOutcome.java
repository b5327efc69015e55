package dev.tidemark.cli.backtest.replay;

/**
 * The outcome of a scaling plan: its compliance, unit-hours, energy and cost.
 *
 * @param cost NaN if a unit has no price
 */
public record ScalingOutcome(
    long steps,
    long covered,
    double unitHours,
    double idleUnitHours,
    long scalingEvents,
    double kilowattHours,
    double cost) {
  public static final ScalingOutcome EMPTY = new ScalingOutcome(0, 0, 0, 0, 0, 0, 0);

  public ScalingOutcome plus(ScalingOutcome other) {
    return new ScalingOutcome(
        steps + other.steps,
        covered + other.covered,
        unitHours + other.unitHours,
        idleUnitHours + other.idleUnitHours,
        scalingEvents + other.scalingEvents,
        kilowattHours + other.kilowattHours,
        cost + other.cost);
  }

  public double compliance() {
    return (double) covered / steps;
  }
}
