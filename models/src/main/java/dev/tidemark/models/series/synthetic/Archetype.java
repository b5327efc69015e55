package dev.tidemark.models.series.synthetic;

import java.util.ArrayList;
import java.util.List;

/**
 * The kinds of workload that the generator knows. Each is a random mix of loads, about one in size.
 */
public enum Archetype {
  /** Follows its users through the day and the week. */
  SERVICE,
  /** Does little but housekeeping, with rare bursts. */
  IDLE,
  /** Runs queued and scheduled jobs. */
  BATCH,
  /** Is busy or idle for hours at a time. */
  SWITCHING,
  /** Wanders or creeps, as memory and disks do. */
  STORAGE,
  /** The sum of many machines: users, a night of scheduled work, and a queue that never empties. */
  CLUSTER,
  /** Swings between its floor and its ceiling, as campaigns of jobs come and go. */
  GRID,
  /** Has bursts and noise in proportion to its level, which may fall to nothing at night. */
  ELASTIC,
  /** Fills steadily. */
  GROWING,
  /** Is steady or follows the day, but for large jobs on a weekly schedule. */
  WEEKLY,
  /** An autoscaled pool for the jobs that people submit by day, and for those on a schedule. */
  QUEUE;

  LoadComponent create(SeededRandom random) {
    return switch (this) {
      case SERVICE -> service(random);
      case IDLE -> idle(random);
      case BATCH -> batch(random);
      case SWITCHING -> switching(random);
      case STORAGE -> storage(random);
      case CLUSTER -> cluster(random);
      case GRID -> grid(random);
      case ELASTIC -> elastic(random);
      case GROWING -> growing(random);
      case WEEKLY -> weekly(random);
      case QUEUE -> queue(random);
    };
  }

  private static LoadComponent service(SeededRandom random) {
    double floor = random.logBetween(0.05, 6);
    double roughness = random.logBetween(0.01, 0.35);
    LoadComponent noise = noise(random, roughness);
    LoadComponent seasons = new DailyPattern(random);
    List<LoadComponent> extras = crons(random, 2 * roughness, 0.45);
    extras.add(
        new Bursts(
            random,
            random.maybe(0.6, 0.01, 2),
            roughness * random.logBetween(0.5, 4),
            random.logBetween(0.03, 1)));
    LoadComponent extra = sum(extras);
    double noiseFloor = random.logBetween(0.05, 2);
    return (start, length) -> {
      double users = seasons.next(start, length);
      double swing = (users + noiseFloor) / (0.5 + noiseFloor);
      return (floor + users + swing * noise.next(start, length) + extra.next(start, length))
          / (floor + 0.5);
    };
  }

  private static LoadComponent idle(SeededRandom random) {
    double floor = random.chance(0.25) ? 0 : 1;
    double roughness = random.logBetween(0.01, 0.3);
    List<LoadComponent> loads = crons(random, roughness * random.logBetween(2, 15), 0.6);
    loads.add(new Noise(random, floor * roughness, 0.01));
    loads.add(noise(random, floor * roughness * random.maybe(0.6, 0.1, 1)));
    loads.add(
        new Bursts(
            random,
            random.maybe(0.7, 0.003, 0.2),
            random.logBetween(0.5, 30),
            random.logBetween(0.02, 0.5)));
    loads.add(
        new Bursts(
            random,
            random.maybe(0.5, 0.1, 4),
            roughness * random.logBetween(1, 10),
            random.logBetween(0.02, 0.1)));
    loads.add(
        times(
            random.maybe(0.25, 0.3, 50),
            new Regimes(random, random.logBetween(1, 50), random.logBetween(80, 600))));
    loads.add(times(random.maybe(0.3, 0.05, 2), new DailyPattern(random)));
    LoadComponent all = sum(loads);
    return (start, length) -> 0.1 * (floor + all.next(start, length));
  }

  private static LoadComponent batch(SeededRandom random) {
    double floor = random.maybe(0.7, 0.01, 0.6);
    List<LoadComponent> loads = crons(random, random.logBetween(0.2, 2), 0.35);
    for (int queues = 1 + random.below(3); queues > 0; queues--) {
      double perHour = random.logBetween(0.05, 10);
      double duration = random.logBetween(0.08, 2);
      loads.add(
          new Bursts(
              random,
              perHour,
              random.logBetween(0.1, 0.6) / Math.sqrt(perHour * duration + 0.3),
              duration));
    }
    loads.add(noise(random, floor * random.maybe(0.4, 0.02, 0.3)));
    LoadComponent all = sum(loads);
    return (start, length) -> floor + all.next(start, length);
  }

  private static LoadComponent switching(SeededRandom random) {
    double floor = random.maybe(0.8, 0.005, 0.5);
    List<LoadComponent> loads = crons(random, random.logBetween(0.01, 0.3), 0.25);
    loads.add(new Regimes(random, random.logBetween(0.5, 60), random.logBetween(0.5, 100)));
    loads.add(noise(random, floor * random.logBetween(0.02, 0.3)));
    LoadComponent all = sum(loads);
    return (start, length) -> floor + all.next(start, length);
  }

  private static LoadComponent storage(SeededRandom random) {
    double roughness = random.logBetween(0.002, 0.08);
    List<LoadComponent> loads = crons(random, roughness * random.oneOf(2, -2), 0.25);
    loads.add(noise(random, roughness));
    loads.add(times(random.maybe(0.4, 0.03, 0.6), new Leak(random)));
    loads.add(
        times(
            roughness * random.maybe(0.6, 0.5, 4) * random.oneOf(1, 1, -1),
            new DailyPattern(random)));
    loads.add(
        new Bursts(
            random,
            random.maybe(0.5, 0.01, 1),
            roughness * random.oneOf(2, -2),
            random.logBetween(0.05, 2)));
    LoadComponent all = sum(loads);
    return (start, length) -> 1 + all.next(start, length);
  }

  private static LoadComponent cluster(SeededRandom random) {
    double roughness = random.logBetween(0.03, 0.4);
    List<LoadComponent> loads = crons(random, roughness * random.logBetween(0.5, 3), 0.6);
    loads.add(times(random.maybe(0.85, 0.15, 1), new DailyPattern(random)));
    loads.add(times(random.maybe(0.5, 0.1, 1), new DailyPattern(random)));
    for (int jobs = random.below(25); jobs > 0; jobs--) {
      loads.add(new Cron(random, 24, roughness * random.logBetween(0.2, 3), true));
    }
    double perHour = random.logBetween(1, 30);
    double duration = random.logBetween(0.05, 0.6);
    loads.add(
        new Bursts(
            random,
            perHour,
            roughness * random.logBetween(0.1, 1) / Math.sqrt(perHour * duration + 0.3),
            duration));
    loads.add(noise(random, roughness));
    LoadComponent all = sum(loads);
    double floor = random.logBetween(0.3, 10);
    // Free memory falls as the work rises.
    double sign = floor > 3 && random.chance(0.3) ? -1 : 1;
    return (start, length) -> (floor + sign * all.next(start, length)) / (floor + 0.7 * sign);
  }

  private static LoadComponent grid(SeededRandom random) {
    double floor = random.maybe(0.9, 0.002, 0.1);
    List<LoadComponent> loads = crons(random, floor * random.logBetween(0.3, 3), 0.4);
    loads.add(noise(random, floor * random.logBetween(0.05, 0.4)));
    loads.add(new Campaigns(random));
    LoadComponent all = sum(loads);
    return (start, length) -> floor + all.next(start, length);
  }

  private static LoadComponent elastic(SeededRandom random) {
    double floor = random.logBetween(0.005, 1);
    double roughness = random.logBetween(0.05, 0.6);
    List<LoadComponent> loads = crons(random, roughness, 0.5);
    loads.add(new DailyPattern(random));
    for (int jobs = random.below(12); jobs > 0; jobs--) {
      loads.add(new Cron(random, 24, roughness * random.logBetween(0.2, 3), true));
    }
    LoadComponent level = sum(loads);
    LoadComponent noise = noise(random, roughness);
    LoadComponent bursts =
        new Bursts(
            random,
            random.maybe(0.7, 0.1, 5),
            roughness * random.logBetween(0.2, 2),
            random.logBetween(0.05, 0.6));
    return (start, length) ->
        (floor + level.next(start, length))
            * Math.exp(Math.min(2, noise.next(start, length)))
            * (1 + bursts.next(start, length))
            / (floor + 0.5);
  }

  private static LoadComponent growing(SeededRandom random) {
    double roughness = random.logBetween(0.0005, 0.05);
    LoadComponent all =
        sum(
            List.of(
                new Growth(random),
                noise(random, roughness),
                times(roughness * random.maybe(0.4, 0.5, 6), new DailyPattern(random))));
    return (start, length) -> 1 + all.next(start, length);
  }

  private static LoadComponent weekly(SeededRandom random) {
    List<LoadComponent> loads = new ArrayList<>();
    for (int jobs = 1 + random.below(4); jobs > 0; jobs--) {
      loads.add(
          new Cron(random, 168, random.logBetween(0.5, 5), true)
              .lasting(random.logBetween(0.4, 6)));
    }
    loads.add(times(random.maybe(0.5, 0.2, 3), new DailyPattern(random)));
    loads.add(noise(random, random.logBetween(0.01, 0.15)));
    LoadComponent all = sum(loads);
    return (start, length) -> 1 + all.next(start, length);
  }

  private static LoadComponent queue(SeededRandom random) {
    double duration = random.logBetween(0.04, 0.6);
    double perHour = random.logBetween(0.2, 40);
    double size = 0.5 / (perHour * duration + Math.sqrt(perHour * duration) + 0.3);
    List<LoadComponent> loads = crons(random, random.logBetween(0.05, 0.6), 0.5);
    loads.add(
        new Bursts(random, perHour, size, duration).seasonal(random.oneOf(0.6, 0.85, 0.95, 0.99)));
    double scheduled = random.logBetween(0.05, 1.2);
    for (int jobs = (int) random.maybe(0.75, 1, 40); jobs > 0; jobs--) {
      loads.add(
          new Cron(random, 24, scheduled * random.logBetween(0.2, 1.5), true)
              .lasting(duration * random.logBetween(0.3, 3)));
    }
    return new Autoscaled(random, sum(loads));
  }

  /** Noise on three time scales, a step's, an hour's and a day's, that is calmer at times. */
  private static LoadComponent noise(SeededRandom random, double size) {
    LoadComponent noise =
        sum(
            List.of(
                new Noise(random, size * random.logBetween(0.1, 1), random.logBetween(0.01, 0.15)),
                new Noise(random, size * random.logBetween(0.1, 1), random.logBetween(0.15, 3))));
    LoadComponent slow =
        new Noise(random, size * random.logBetween(0.08, 1), random.logBetween(4, 150));
    LoadComponent unrest = new Noise(random, random.maybe(0.5, 0.1, 0.5), random.logBetween(1, 50));
    return (start, length) ->
        noise.next(start, length) * Math.exp(Math.min(1.5, unrest.next(start, length)))
            + slow.next(start, length);
  }

  private static List<LoadComponent> crons(SeededRandom random, double size, double chance) {
    List<LoadComponent> crons = new ArrayList<>();
    for (int i = 0; i < 3 && random.chance(chance); i++) {
      crons.add(
          new Cron(
              random,
              random.oneOf(1, 1, 1, 1, 0.25, 0.5, 1 / 6.0, 2, 3, 4, 6, 12),
              size * random.logBetween(0.2, 1.5),
              true));
    }
    for (int i = 0; i < 6 && random.chance(chance); i++) {
      crons.add(
          new Cron(
              random,
              random.oneOf(24, 24, 24, 24, 24, 168),
              size * random.logBetween(0.5, 8),
              true));
    }
    if (random.chance(chance / 2)) {
      crons.add(
          new Cron(
              random,
              random.chance(0.7) ? random.logBetween(0.12, 0.6) : random.logBetween(0.6, 16),
              size * random.logBetween(0.3, 3),
              false));
    }
    return crons;
  }

  private static LoadComponent times(double factor, LoadComponent load) {
    return (start, length) -> factor == 0 ? 0 : factor * load.next(start, length);
  }

  private static LoadComponent sum(List<LoadComponent> loads) {
    return (start, length) -> {
      double sum = 0;
      for (LoadComponent load : loads) {
        sum += load.next(start, length);
      }
      return sum;
    };
  }
}
