package dev.tidemark.models.series.synthetic;

/** A factor around one that steps to a new level now and then, as deployments make it. */
final class LevelShifts implements LoadComponent {
  private final SeededRandom random;
  private final double perHour;
  private final double spread;
  private final double growthPerHour;
  private double logarithm;

  LevelShifts(SeededRandom random) {
    this.random = random;
    perHour = random.maybe(0.5, 1.0 / 700, 1.0 / 40);
    spread = random.logBetween(0.03, 0.6);
    growthPerHour = random.maybe(0.25, 1e-4, 1.5e-3) * random.oneOf(1, 1, -1);
  }

  @Override
  public double next(double start, double length) {
    // The pull back to one keeps a workload of any length within bounds.
    logarithm += (growthPerHour - logarithm / 1500) * length;
    if (random.chance(perHour * length)) {
      logarithm = 0.7 * logarithm + spread * random.normal();
    }
    return Math.exp(logarithm);
  }
}
