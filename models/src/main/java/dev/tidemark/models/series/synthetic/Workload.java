package dev.tidemark.models.series.synthetic;

/** One synthetic series, as a collector would report it: bounded, rounded, and with gaps. */
public final class Workload {
  private static final double HOUR = 3_600_000;

  /** The epoch began on a Thursday. */
  private static final double EPOCH_HOUR_OF_WEEK = 72;

  private final SeededRandom random;
  private final LoadComponent load;
  private final LoadComponent shifts;
  private final double ceiling;
  private final double quantum;
  private final double gapsPerHour;
  private double gapEnd;

  public Workload(Archetype archetype, long seed) {
    this(archetype, seed, (start, length) -> 1);
  }

  /**
   * With what takes months to see: a day of the month that is different, a yearly season, growth.
   */
  public static Workload withLongSeasons(Archetype archetype, long seed) {
    return new Workload(archetype, seed, new LongSeasons(new SeededRandom(~seed)));
  }

  private Workload(Archetype archetype, long seed, LoadComponent factor) {
    random = new SeededRandom(seed);
    LoadComponent component = archetype.create(random);
    load = (start, length) -> component.next(start, length) * factor.next(start, length);
    // A ceiling that is the machine's doesn't move, and growth has its own changes.
    shifts =
        archetype == Archetype.GRID || archetype == Archetype.GROWING
            ? (start, length) -> 1
            : new LevelShifts(random);
    ceiling = random.chance(0.25) ? random.logBetween(1.2, 8) : Double.POSITIVE_INFINITY;
    quantum =
        archetype == Archetype.IDLE
            ? random.maybe(0.7, 0.002, 0.03)
            : random.maybe(0.2, 0.002, 0.05);
    gapsPerHour = random.maybe(0.3, 1.0 / 500, 1.0 / 50);
  }

  /**
   * The mean over the next step, which starts where the last one ended; NaN in a gap.
   *
   * @param start milliseconds since the epoch, in UTC
   */
  public double next(long start, long length) {
    double hour = start / HOUR + EPOCH_HOUR_OF_WEEK;
    double hours = length / HOUR;
    double value =
        Math.max(0, Math.min(ceiling, load.next(hour, hours) * shifts.next(hour, hours)));
    if (random.chance(gapsPerHour * hours)) {
      gapEnd = hour + (random.chance(0.9) ? random.logBetween(0.05, 3) : random.logBetween(3, 72));
    }
    if (hour < gapEnd) {
      return Double.NaN;
    }
    return quantum > 0 ? quantum * Math.rint(value / quantum) : value;
  }
}
