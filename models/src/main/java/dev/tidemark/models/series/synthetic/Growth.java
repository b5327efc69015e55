package dev.tidemark.models.series.synthetic;

/** A level that rises for weeks at a pace that seldom changes, as stored data does. */
final class Growth implements LoadComponent {
  private final SeededRandom random;
  private final DailyPattern writes;
  private final double seasonal;
  private final double changesPerHour;
  private final double cleanUpsPerHour;
  private final Noise unevenness;
  private double perHour;
  private double level;

  Growth(SeededRandom random) {
    this.random = random;
    writes = new DailyPattern(random);
    seasonal = random.oneOf(0, 0, 0.5, 0.9);
    changesPerHour = random.maybe(0.4, 1.0 / 3000, 1.0 / 200);
    cleanUpsPerHour = random.maybe(0.15, 1.0 / 800, 1.0 / 100);
    unevenness = new Noise(random, random.maybe(0.6, 0.1, 1), random.logBetween(1, 100));
    perHour = random.logBetween(1e-4, 5e-3) * random.oneOf(1, 1, 1, -0.1);
  }

  @Override
  public double next(double start, double length) {
    perHour *= random.chance(changesPerHour * length) ? random.logNormal(0.7) : 1;
    level *= random.chance(cleanUpsPerHour * length) ? random.uniform() : 1;
    level +=
        perHour
            * length
            * (1 - seasonal + 2.5 * seasonal * writes.next(start, length))
            * (1 + unevenness.next(start, length));
    return level;
  }
}
