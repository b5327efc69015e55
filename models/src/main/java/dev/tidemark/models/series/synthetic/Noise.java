package dev.tidemark.models.series.synthetic;

/** Noise around zero that forgets its past over a given time (an Ornstein-Uhlenbeck process). */
final class Noise implements LoadComponent {
  private final SeededRandom random;
  private final double size;
  private final double memory;
  private final double tail;
  private final double skew;
  private double value;

  Noise(SeededRandom random, double size, double memoryHours) {
    this.random = random;
    this.size = size;
    this.memory = memoryHours;
    tail = random.maybe(0.5, 0.2, 0.8);
    skew = random.oneOf(0, 0, 0, 0.5, 1, 1, -0.7);
    value = size * random.normal();
  }

  @Override
  public double next(double start, double length) {
    if (size > 0) {
      double kept = Math.exp(-length / memory);
      double shock = (1 - Math.abs(skew)) * random.normal() + skew * (random.exponential() - 1);
      value =
          kept * value
              + size * Math.sqrt(1 - kept * kept) * shock * (tail > 0 ? random.logNormal(tail) : 1);
    }
    return value;
  }
}
