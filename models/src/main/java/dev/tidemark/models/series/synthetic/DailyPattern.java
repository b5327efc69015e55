package dev.tidemark.models.series.synthetic;

/** A daily shape that differs by weekday and a little from day to day; between 0 and about 1. */
final class DailyPattern implements LoadComponent {
  private static final int SLOTS = 96;

  private final SeededRandom random;
  private final double[] workday;
  private final double[] weekend;
  private final double[] weekdayHeights = new double[7];
  private final double dayStart;
  private final double variation;
  private final double jitter;
  private final double holidays;
  private final double holidayHeight;
  private long day = Long.MIN_VALUE;
  private double height;
  private double targetHeight;
  private double shift;

  DailyPattern(SeededRandom random) {
    this.random = random;
    workday = random.chance(0.2) ? openingHours(random) : shape(random);
    weekend = random.chance(0.75) ? workday : shape(random);
    double weekendHeight = random.chance(0.6) ? random.between(0.05, 0.9) : 1;
    double unevenness = random.maybe(0.5, 0.03, 0.3);
    // Some teams rest on other days than Saturday and Sunday.
    int rest = random.chance(0.85) ? 5 : random.below(7);
    for (int i = 0; i < 7; i++) {
      weekdayHeights[(rest + i) % 7] = (i < 2 ? weekendHeight : 1) * random.logNormal(unevenness);
    }
    // The users are often in another zone than the clock.
    dayStart = random.chance(0.5) ? 0 : random.between(-9, 9);
    variation = random.logBetween(0.01, 0.4);
    holidays = random.oneOf(0.01, 0.02, 0.05);
    holidayHeight = weekendHeight < 1 ? weekendHeight : random.between(0.1, 0.9);
    jitter = random.maybe(0.5, 0.05, 1);
  }

  private static double[] shape(SeededRandom random) {
    double[] shape = new double[SLOTS];
    for (int bumps = 1 + random.below(5), bump = 0; bump < bumps; bump++) {
      double centre = bump == 0 ? random.between(10, 19) : random.between(0, 24);
      double halfWidth = bump == 0 ? random.between(2, 7) : random.logBetween(0.3, 4);
      double steepness = random.oneOf(2, 2, 2, 4, 8);
      double size = bump == 0 ? 1 : random.between(-0.3, 0.8);
      for (int slot = 0; slot < SLOTS; slot++) {
        double distance = Math.abs(Math.IEEEremainder(24.0 * slot / SLOTS - centre, 24));
        shape[slot] =
            Math.max(0, shape[slot] + size * Math.exp(-Math.pow(distance / halfWidth, steepness)));
      }
    }
    return shape;
  }

  /** Flat by day and by night, with straight ramps between. */
  private static double[] openingHours(SeededRandom random) {
    double opens = random.between(5, 11);
    double closes = random.between(15, 23);
    double rampHours = random.logBetween(0.3, 4);
    double[] shape = new double[SLOTS];
    for (int slot = 0; slot < SLOTS; slot++) {
      double hour = 24.0 * slot / SLOTS;
      shape[slot] = Math.max(0, Math.min(1, Math.min(hour - opens, closes - hour) / rampHours));
    }
    return shape;
  }

  @Override
  public double next(double start, double length) {
    double time = start + length / 2 - dayStart;
    long today = (long) Math.floor(time / 24);
    int weekday = Math.floorMod(today, 7);
    if (today != day) {
      double usual = weekdayHeights[weekday];
      targetHeight =
          (random.chance(holidays) ? Math.min(usual, holidayHeight) : usual)
              * random.logNormal(variation);
      height = day == Long.MIN_VALUE ? targetHeight : height;
      shift = jitter * random.normal();
      day = today;
    }
    height += (targetHeight - height) * Math.min(1, length / 2);
    double[] shape = weekday >= 5 ? weekend : workday;
    double position = (time + shift) * SLOTS / 24;
    long slot = (long) Math.floor(position);
    double before = shape[Math.floorMod(slot, SLOTS)];
    return height * (before + (position - slot) * (shape[Math.floorMod(slot + 1, SLOTS)] - before));
  }
}
