package dev.tidemark.models.series.synthetic;

/** Tasks that arrive at random, in clusters, with heavy-tailed sizes and durations. */
final class Bursts implements LoadComponent {
  private final SeededRandom random;
  private final ActiveTasks tasks = new ActiveTasks();
  private final double perHour;
  private final double size;
  private final double duration;
  private final double sizeSpread;
  private final double durationSpread;
  private final DailyPattern seasons;
  private double seasonal;
  private final Noise mood;
  private final double followUps;
  private final double followUpHours;
  private double excitement;

  Bursts(SeededRandom random, double perHour, double size, double durationHours) {
    this.random = random;
    this.perHour = perHour;
    this.size = size;
    this.duration = durationHours;
    sizeSpread = random.between(0.1, 1.4);
    durationSpread = random.between(0.2, 1.3);
    seasons = new DailyPattern(random);
    seasonal = random.oneOf(0, 0.5, 0.9, 0.99);
    mood = new Noise(random, random.maybe(0.6, 0.2, 1), random.logBetween(1, 150));
    followUps = random.maybe(0.6, 0.2, 0.8);
    followUpHours = random.logBetween(0.1, 3);
  }

  /** Sets the share of the arrivals that follow the day. */
  Bursts seasonal(double share) {
    seasonal = share;
    return this;
  }

  @Override
  public double next(double start, double length) {
    double rate =
        perHour
            * (1 - seasonal + 2.5 * seasonal * seasons.next(start, length))
            * Math.exp(Math.min(2, mood.next(start, length)));
    // Each task brings on others, as in a Hawkes process.
    double released = excitement * (1 - Math.exp(-length / followUpHours));
    int arrivals = random.poisson(rate * length + released);
    excitement += followUps * arrivals - released;
    for (int i = 0; i < arrivals; i++) {
      tasks.add(
          start + length * random.uniform(),
          duration * random.logNormal(durationSpread),
          size * random.logNormal(sizeSpread));
    }
    return tasks.mean(start, length);
  }
}
