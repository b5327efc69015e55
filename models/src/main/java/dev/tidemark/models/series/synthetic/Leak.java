package dev.tidemark.models.series.synthetic;

/** A level that creeps up and is then released, like a heap or a disk of logs. */
final class Leak implements LoadComponent {
  private final SeededRandom random;
  private final double hoursToFill;
  private final double irregularity;
  private double level;
  private double limit = 1;

  Leak(SeededRandom random) {
    this.random = random;
    hoursToFill = random.logBetween(0.5, 400);
    irregularity = random.logBetween(0.02, 0.6);
    level = random.uniform();
  }

  @Override
  public double next(double start, double length) {
    level += length / hoursToFill * random.logNormal(irregularity);
    if (level > limit) {
      level = 0;
      limit = random.logNormal(irregularity);
    }
    return level;
  }
}
