package dev.tidemark.models.series.synthetic;

import java.time.LocalDate;
import java.util.Arrays;

/** A factor around one for what takes months to see: a day of the month, the year, and growth. */
final class LongSeasons implements LoadComponent {
  /** Loads count their hours from the Monday before the epoch. */
  private static final int EPOCH_DAY = 3;

  private static final double YEAR_HOURS = 24 * 365.25;

  private final SeededRandom random;
  private final double monthFactor;
  private final double monthVariation;
  private final int monthDays;

  /** The day of the month that is different, or 0 for its last. */
  private final int monthDay;

  private final double[] yearAmplitudes = new double[3];
  private final double[] yearPhases = new double[3];
  private final double[] weekFactors = new double[52];
  private final double[] dayFactors = new double[364];
  private double growthPerHour;
  private double growth;
  private long day = Long.MIN_VALUE;
  private double dayFactor;

  LongSeasons(SeededRandom random) {
    this.random = random;
    monthFactor = 1 + random.maybe(0.4, 0.2, 4);
    monthVariation = random.logBetween(0.02, 0.3);
    monthDays = (int) random.oneOf(1, 1, 1, 2, 3);
    monthDay = (int) random.oneOf(0, 0, 0, 1, 1, 15);
    double yearly = random.maybe(0.7, 0.05, 0.5);
    for (int i = 0; i < yearAmplitudes.length; i++) {
      yearAmplitudes[i] = yearly * random.uniform() / (i + 1);
      yearPhases[i] = random.between(0, 2 * Math.PI);
    }
    double special = random.maybe(0.6, 0.02, 0.1);
    Arrays.setAll(weekFactors, week -> random.chance(special) ? random.logNormal(0.4) : 1);
    Arrays.setAll(dayFactors, date -> random.chance(special / 3) ? random.logNormal(0.8) : 1);
    growthPerHour = random.maybe(0.5, 1e-5, 4e-4) * random.oneOf(1, 1, 1, -0.3);
  }

  @Override
  public double next(double start, double length) {
    long today = (long) Math.floor(start / 24) - EPOCH_DAY;
    if (today != day) {
      day = today;
      growthPerHour *= random.chance(0.004) ? random.between(0, 1.8) : 1;
      dayFactor =
          dayFactors[Math.floorMod(day, 364)]
              * weekFactors[Math.floorMod(day, 364) / 7]
              * (isMonthDay(LocalDate.ofEpochDay(day))
                  ? 1 + (monthFactor - 1) * random.logNormal(monthVariation)
                  : 1);
    }
    growth += growthPerHour * length;
    double season = 0;
    for (int i = 0; i < yearAmplitudes.length; i++) {
      season +=
          yearAmplitudes[i] * Math.sin(2 * Math.PI * (i + 1) * start / YEAR_HOURS + yearPhases[i]);
    }
    return dayFactor * Math.exp(season) * (growth > 0 ? 1 + growth : Math.exp(growth));
  }

  private boolean isMonthDay(LocalDate date) {
    int into =
        monthDay == 0
            ? date.lengthOfMonth() - date.getDayOfMonth()
            : date.getDayOfMonth() - monthDay;
    return into >= 0 && into < monthDays;
  }
}
