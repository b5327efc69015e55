package dev.tidemark.models.series.synthetic;

/** Stretches that are on, at a height of about one, and stretches that are off. */
final class Regimes implements LoadComponent {
  private final SeededRandom random;
  private final double onHours;
  private final double offHours;
  private final double heightSpread;
  private final double durationSpread;
  private final Noise noise;
  private double until = Double.NaN;
  private double height;

  Regimes(SeededRandom random, double onHours, double offHours) {
    this.random = random;
    this.onHours = onHours;
    this.offHours = offHours;
    heightSpread = random.maybe(0.7, 0.1, 1);
    durationSpread = random.between(0.3, 1.5);
    noise = new Noise(random, random.logBetween(0.005, 0.4), random.logBetween(0.02, 1));
  }

  @Override
  public double next(double start, double length) {
    if (Double.isNaN(until)) {
      until = start + offHours * random.uniform();
    }
    double sum = 0;
    double time = start;
    while (until < start + length) {
      sum += height * (until - time);
      time = until;
      height = height > 0 && random.chance(0.8) ? 0 : random.logNormal(heightSpread);
      until += (height > 0 ? onHours : offHours) * random.logNormal(durationSpread);
    }
    return (sum + height * (start + length - time))
        / length
        * Math.max(0, 1 + noise.next(start, length));
  }
}
