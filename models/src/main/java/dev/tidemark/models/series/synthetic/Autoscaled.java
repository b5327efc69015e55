package dev.tidemark.models.series.synthetic;

/** What an autoscaler holds for a load: it ramps up, waits before it lets go, and has limits. */
final class Autoscaled implements LoadComponent {
  private final LoadComponent demand;
  private final double rampHours;
  private final double holdHours;
  private final double releaseHours;
  private final double minimum;
  private final double maximum;
  private double held;
  private double neededAt;

  Autoscaled(SeededRandom random, LoadComponent demand) {
    this.demand = demand;
    rampHours = random.logBetween(0.01, 0.15);
    holdHours = random.maybe(0.5, 0.05, 1);
    releaseHours = random.logBetween(0.01, 0.3);
    minimum = random.maybe(0.9, 0.01, 0.4);
    maximum = random.chance(0.3) ? random.logBetween(1, 5) : Double.POSITIVE_INFINITY;
  }

  @Override
  public double next(double start, double length) {
    double needed = Math.min(maximum, demand.next(start, length));
    if (needed >= 0.9 * held) {
      neededAt = start;
      held += (needed - held) * (1 - Math.exp(-length / rampHours));
    } else if (start - neededAt > holdHours) {
      held += (needed - held) * (1 - Math.exp(-length / releaseHours));
    }
    return minimum + held;
  }
}
