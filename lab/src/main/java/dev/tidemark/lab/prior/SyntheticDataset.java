package dev.tidemark.lab.prior;

import dev.tidemark.models.forecast.features.FeatureSet;
import dev.tidemark.models.forecast.features.SeriesFeatureState;
import dev.tidemark.models.forecast.features.StepClock;
import dev.tidemark.models.forecast.network.TrainingExample;
import dev.tidemark.models.series.Hashes;
import dev.tidemark.models.series.SeriesKind;
import dev.tidemark.models.series.synthetic.Archetype;
import dev.tidemark.models.series.synthetic.Workload;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Examples from synthetic series of every archetype, step length, age and horizon. */
final class SyntheticDataset {
  private static final long MINUTE = Duration.ofMinutes(1).toMillis();
  private static final long DAY = Duration.ofDays(1).toMillis();
  private static final long YEAR_START = Instant.parse("2024-01-01T00:00:00Z").toEpochMilli();
  private static final int[] STEP_MINUTES = {
    1, 2, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 10, 15, 15, 30, 60
  };
  private static final List<Archetype> MIX =
      Arrays.stream(Archetype.values())
          .flatMap(archetype -> Collections.nCopies(share(archetype), archetype).stream())
          .toList();

  /** The share of the series that last for months, at a step of an hour. */
  private static final double LONG_SHARE = 0.15;

  /**
   * What a date or a weekly job does is rare, so steps where it could be seen are taken more often.
   */
  private static final int RARE_STEP_WEIGHT = 5;

  private static final int EXAMPLES_PER_SERIES = 300;

  private SyntheticDataset() {}

  private static int share(Archetype archetype) {
    return switch (archetype) {
      case SERVICE, CLUSTER -> 6;
      case IDLE -> 5;
      case GRID -> 4;
      case BATCH, ELASTIC, QUEUE -> 3;
      case STORAGE, WEEKLY, GROWING -> 2;
      case SWITCHING -> 1;
    };
  }

  static List<TrainingExample> generate(int series, long seed) {
    return IntStream.range(0, series)
        .parallel()
        .mapToObj(i -> examples(Hashes.mix(seed, i)))
        .flatMap(List::stream)
        .toList();
  }

  private static List<TrainingExample> examples(long seed) {
    Random random = new Random(seed);
    boolean months = random.nextDouble() < LONG_SHARE;
    long length = (months ? 60 : STEP_MINUTES[random.nextInt(STEP_MINUTES.length)]) * MINUTE;
    int day = (int) (DAY / length);
    int[] horizons = months && random.nextBoolean() ? longHorizons(random) : horizons(random, day);
    int steps = day * days(random, length, months);
    long first = YEAR_START / length + random.nextInt(365 * day);
    Archetype archetype = MIX.get(random.nextInt(MIX.size()));
    Workload workload =
        months && archetype != Archetype.GRID && archetype != Archetype.GROWING
            ? Workload.withLongSeasons(archetype, random.nextLong())
            : new Workload(archetype, random.nextLong());
    SeriesKind kind = steps > 365 * day ? SeriesKind.POOL : SeriesKind.ENTITY;
    float[] values = new float[steps + horizons[horizons.length - 1]];
    for (int i = 0; i < values.length; i++) {
      values[i] = (float) workload.next((first + i) * length, length);
    }

    StepClock clock = new StepClock(length, ZoneOffset.UTC);
    SeriesFeatureState memory = new SeriesFeatureState();
    List<TrainingExample> examples = new ArrayList<>();
    for (int i = 0; i < steps; i++) {
      if (Float.isNaN(values[i])) {
        continue;
      }
      memory.observe(clock, first + i, values[i], horizons, kind);
      boolean rare =
          (months && reachesMonthEnd(first + i, horizons, length))
              || reachesWeeklyPeak(values, i, horizons, day);
      if (random.nextInt(steps)
          < EXAMPLES_PER_SERIES * (rare ? RARE_STEP_WEIGHT : 1) * (months ? 0.6 : 1)) {
        TrainingExample example = TrainingExample.unlabelled(FeatureSet.SHIPPED.of(clock, memory));
        for (int h = 0; h < horizons.length; h++) {
          example.label(h, values[i + horizons[h]]);
        }
        if (!example.features().flags().constant()) {
          examples.add(example);
        }
      }
    }
    return examples;
  }

  private static int days(Random random, long length, boolean months) {
    if (months) {
      return random.nextInt(3) == 0 ? 450 + random.nextInt(300) : 60 + random.nextInt(140);
    }
    return length < 5 * MINUTE ? 4 + random.nextInt(8) : 8 + random.nextInt(30);
  }

  private static boolean reachesMonthEnd(long step, int[] horizons, long length) {
    return Arrays.stream(horizons)
        .anyMatch(
            horizon ->
                LocalDate.ofEpochDay((step + horizon) * length / DAY + 1).getDayOfMonth() == 1);
  }

  /**
   * Whether a target was, in both weeks before, well above the days around it. It reads only the
   * past.
   */
  private static boolean reachesWeeklyPeak(float[] values, int now, int[] horizons, int day) {
    for (int horizon : horizons) {
      int weekAgo = now + horizon - 7 * day;
      if (horizon <= day
          && weekAgo >= 7 * day
          && Math.min(values[weekAgo], values[weekAgo - 7 * day])
              > 1.5
                  * Math.max(values[now], Math.max(values[weekAgo - day], values[weekAgo + day]))) {
        return true;
      }
    }
    return false;
  }

  /** In hours: the next, a day, and three from two days to ninety. */
  private static int[] longHorizons(Random random) {
    return IntStream.concat(
            IntStream.of(1, 24),
            IntStream.range(0, 3)
                .map(
                    third ->
                        24 * (int) Math.round(2 * Math.pow(45, (third + random.nextDouble()) / 3))))
        .distinct()
        .toArray();
  }

  /** The next step, three horizons spread over the day, and a day or, now and then, several. */
  private static int[] horizons(Random random, int day) {
    Set<Integer> horizons =
        new TreeSet<>(List.of(1, random.nextInt(10) == 0 ? day * (2 + random.nextInt(5)) : day));
    int hour = day / 24;
    for (int third = 0; third < 3; third++) {
      int steps = (int) Math.round(1.5 * Math.pow(day / 1.5, (third + random.nextDouble()) / 3));
      // People ask for whole hours, where the last value is also the same minute's.
      horizons.add(
          steps > 0.7 * hour && random.nextBoolean()
              ? hour * Math.round((float) steps / hour)
              : steps);
    }
    return horizons.stream().mapToInt(Integer::intValue).toArray();
  }
}
