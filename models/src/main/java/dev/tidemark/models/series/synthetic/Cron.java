package dev.tidemark.models.series.synthetic;

/** A scheduled job: on the clock or on a drifting timer, sometimes late, skipped or moved. */
final class Cron implements LoadComponent {
  private final SeededRandom random;
  private final ActiveTasks tasks = new ActiveTasks();
  private final double period;
  private final double size;
  private double duration;
  private final double jitter;
  private final double drift;
  private final double variation;
  private final double skipped;
  private final double changesPerHour;
  private final boolean workdaysOnly;
  private boolean enabled = true;
  private double due = Double.NaN;

  Cron(SeededRandom random, double periodHours, double size, boolean onTheClock) {
    this.random = random;
    this.period = periodHours;
    this.size = size;
    duration = random.logBetween(0.02, Math.min(4, Math.max(0.03, period / 3)));
    jitter = random.maybe(0.5, 0.005, Math.min(1, period / 12));
    drift = onTheClock ? 0 : random.logBetween(0.002, 0.2);
    variation = random.logBetween(0.02, 0.7);
    skipped = random.maybe(0.3, 0.02, 0.5);
    changesPerHour = random.maybe(0.3, 0.001, 0.01);
    workdaysOnly = period == 24 && random.chance(0.25);
  }

  Cron lasting(double hours) {
    duration = hours;
    return this;
  }

  @Override
  public double next(double start, double length) {
    if (Double.isNaN(due)) {
      due = Math.floor(start / period) * period + Math.floor(12 * period * random.uniform()) / 12;
    }
    enabled ^= random.chance(changesPerHour * length);
    for (; due < start + length + 3 * jitter; due += period * random.logNormal(drift)) {
      boolean resting = workdaysOnly && due % 168 >= 120;
      if (enabled && !resting && !random.chance(skipped)) {
        tasks.add(
            due + jitter * random.normal(),
            duration * random.logNormal(variation / 2),
            size * random.logNormal(variation));
      }
    }
    return tasks.mean(start, length);
  }
}
