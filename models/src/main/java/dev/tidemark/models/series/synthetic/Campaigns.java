package dev.tidemark.models.series.synthetic;

/**
 * A worker of a compute grid: idle, or working through a campaign of like jobs, one after another.
 */
final class Campaigns implements LoadComponent {
  private final SeededRandom random;
  private final ActiveTasks tasks = new ActiveTasks();
  private final double campaignHours;
  private final double idleHours;
  private final double usualJobHours;
  private final double usualPauseHours;
  private final double novelty;
  private final double irregularity;
  private final double partLoads;
  private final double startHour;
  private final Noise noise;
  private double jobHours;
  private double pauseHours;
  private double height;
  private double nextJob = Double.NaN;
  private double campaignEnd;

  Campaigns(SeededRandom random) {
    this.random = random;
    campaignHours = random.logBetween(0.5, 40);
    idleHours = random.logBetween(1, 80);
    usualJobHours = random.logBetween(0.15, 6);
    usualPauseHours = usualJobHours * random.logBetween(0.03, 1.5);
    novelty = random.logBetween(0.05, 1);
    irregularity = random.logBetween(0.01, 0.6);
    partLoads = random.maybe(0.6, 0.05, 0.7);
    startHour = random.chance(0.4) ? random.between(0, 24) : Double.NaN;
    noise = new Noise(random, random.logBetween(0.003, 0.15), random.logBetween(0.02, 0.5));
  }

  @Override
  public double next(double start, double length) {
    if (Double.isNaN(nextJob)) {
      nextJob = start;
      campaignEnd = start;
    }
    while (nextJob < start + length) {
      if (nextJob >= campaignEnd) {
        planCampaign();
      } else {
        double duration = jobHours * random.logNormal(irregularity);
        tasks.add(nextJob, duration, random.chance(partLoads / 3) ? random.uniform() : height);
        nextJob += duration + pauseHours * random.logNormal(irregularity);
      }
    }
    return tasks.mean(start, length) * (1 - Math.min(1, Math.abs(noise.next(start, length))));
  }

  private void planCampaign() {
    nextJob += idleHours * random.logNormal(1.2);
    if (!Double.isNaN(startHour) && random.chance(0.7)) {
      nextJob = 24 * Math.ceil((nextJob - startHour) / 24) + startHour + random.exponential();
    }
    campaignEnd = nextJob + campaignHours * random.logNormal(1);
    jobHours = usualJobHours * random.logNormal(novelty);
    pauseHours = usualPauseHours * random.logNormal(novelty);
    height = random.chance(partLoads) ? random.between(0.1, 1) : 1;
  }
}
