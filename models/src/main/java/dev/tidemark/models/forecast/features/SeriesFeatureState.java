package dev.tidemark.models.forecast.features;

import dev.tidemark.models.numeric.EwmaArray;
import dev.tidemark.models.series.Reading;
import dev.tidemark.models.series.SeriesKind;
import dev.tidemark.models.storage.Codecs;
import dev.tidemark.models.storage.FloatArrays;
import dev.tidemark.models.storage.SplitState;
import dev.tidemark.models.storage.StateVersion;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The feature state of one series: its history and running statistics. Nothing in it lies in the
 * future.
 */
public final class SeriesFeatureState implements SplitState<LongMemory> {
  final History history = new History();
  CoarseHistory coarse = new CoarseHistory();
  EwmaStats ewma = new EwmaStats();
  HourOfWeekProfile profile = new HourOfWeekProfile();
  RollingQuantiles quantiles = new RollingQuantiles();
  List<HorizonDiffStats> diffs = List.of();

  /** How far off each tracked anchor has been, one step ahead. */
  EwmaArray errors = new EwmaArray(PointAnchors.TRACKED);

  /** The mean of each weekday, and then of the present month, for the thesis's inputs. */
  EwmaArray calendar = new EwmaArray(StepClock.DAYS + 1);

  private int month;

  float[] nextAnchors = FloatArrays.unknown(PointAnchors.TRACKED);

  /** Only the features of the step last observed need them. */
  private transient @Nullable Seasons seasons;

  long step;
  long previousStep;
  long firstStep = -1;
  long lastChange;
  boolean beenNegative;

  /** Every resource then had a cohort of its own, which holds this series' examples. */
  private boolean fromStateVersion1;

  private LongMemorySchedule longMemorySchedule = new LongMemorySchedule();
  private transient boolean longMemoryBehind;

  public boolean isFromStateVersion1() {
    return fromStateVersion1;
  }

  public History history() {
    return history;
  }

  /** NaN in a gap. */
  public float valueAtLag(int lag) {
    return history.get(step - lag);
  }

  /** The quantiles of the last week. */
  public float[] weekCurve() {
    return quantiles.week;
  }

  public float monthMean() {
    return calendar.get(StepClock.DAYS);
  }

  public float weekdayMean(StepClock clock) {
    return calendar.get(clock.calendar(step).dayOfWeek());
  }

  /**
   * Takes in the next step with data. Pools remember a year.
   *
   * @param horizons the horizons to forecast from here, in steps
   */
  public void observe(StepClock clock, long next, float value, int[] horizons, SeriesKind kind) {
    catchUpLongMemory(clock, kind);
    longMemorySchedule.advanceTo(clock, next);
    float previous = last();
    if (firstStep < 0) {
      firstStep = next;
      step = next - 1;
    }
    previousStep = step;
    step = next;
    lastChange = value == previous ? lastChange : step;
    beenNegative |= value < 0;
    history.add(step, value, step - stepsKept(clock, horizons));
    float usual = coarse.profile.at(clock.calendar(step));
    coarse.update(clock, history, firstStep, step, daysKept(kind));
    if (step == previousStep + 1) {
      for (int anchor = 0; anchor < PointAnchors.TRACKED; anchor++) {
        errors.add(anchor, Math.abs(value - nextAnchors[anchor]), clock.twoDayRate);
      }
    }
    StepCalendar now = clock.calendar(step);
    if (month != now.context.month().getValue()) {
      month = now.context.month().getValue();
      calendar.clear(StepClock.DAYS);
    }
    calendar.add(now.dayOfWeek(), value, 0);
    calendar.add(StepClock.DAYS, value, 0);
    profile.update(clock, history, step);
    SeasonalLagStats season = season(clock, now);
    ewma.observe(clock, history, now, previous, season, new EarlierWeeks(now, coarse), usual);
    follow(horizons);
    for (HorizonDiffStats horizon : diffs) {
      horizon.observe(clock, history, step);
    }
    quantiles.update(clock, history, step, age(), ewma.typicalChange(), diffs);
    StepCalendar following = clock.calendar(step + 1);
    seasons = new Seasons(season, season(clock, following));
    PointAnchors.tracked(
        clock, this, season, following, seasons.next(), new InputValues(nextAnchors));
  }

  private void catchUpLongMemory(StepClock clock, SeriesKind kind) {
    if (longMemoryBehind) {
      coarse.update(clock, history, firstStep, step, daysKept(kind));
      profile.update(clock, history, step);
      longMemoryBehind = false;
    }
  }

  private static int daysKept(SeriesKind kind) {
    return kind == SeriesKind.ENTITY ? CoarseHistory.ENTITY_DAYS : CoarseHistory.POOL_DAYS;
  }

  /** A week, and as much again as a long horizon needs for a week of changes over it. */
  private static int stepsKept(StepClock clock, int[] horizons) {
    int longest = 0;
    for (int horizon : horizons) {
      longest = Math.max(longest, horizon);
    }
    return clock.week + 2 * clock.hour + (longest > 2 * clock.day ? longest : 0);
  }

  /**
   * Takes in a reading or, where that can't be learned, what is usual at its time. A saturated one
   * is a lower bound on that.
   */
  public void observe(StepClock clock, Reading reading, int[] horizons) {
    catchUpLongMemory(clock, reading.series().kind());
    float value = (float) reading.value();
    if (!reading.isLearnable() && firstStep >= 0) {
      float usual = usualAt(clock, clock.calendar(reading.step()));
      value =
          reading.isSaturated() && !reading.provenance().excluded()
              ? Math.max(value, usual)
              : usual;
    }
    observe(clock, reading.step(), value, horizons, reading.series().kind());
    longMemorySchedule.takeTurn(clock, step, reading.series());
  }

  /** The median at this time of the earlier working days or weekend days, or else of any days. */
  private float usualAt(StepClock clock, StepCalendar when) {
    SeasonalLagStats usual = season(clock, when);
    float median = Float.isNaN(usual.similarMedian) ? usual.median : usual.similarMedian;
    return Float.isNaN(median) ? last() : median;
  }

  /**
   * Keeps one {@link HorizonDiffStats} for each horizon, since horizons can change while a series
   * lives.
   */
  private void follow(int[] horizons) {
    boolean same = diffs.size() == horizons.length;
    for (int i = 0; same && i < horizons.length; i++) {
      same = diffs.get(i).horizon == horizons[i];
    }
    if (!same) {
      List<HorizonDiffStats> before = diffs;
      diffs =
          Arrays.stream(horizons)
              .mapToObj(
                  horizon ->
                      before.stream()
                          .filter(old -> old.horizon == horizon)
                          .findAny()
                          .orElseGet(() -> new HorizonDiffStats(horizon)))
              .toList();
    }
  }

  /** Of the step last observed, and of the one after it. */
  record Seasons(SeasonalLagStats now, SeasonalLagStats next) {}

  /** They aren't kept, since garbage collection copies whatever lives from one step to the next. */
  Seasons takeSeasons(StepClock clock) {
    Seasons taken = seasons;
    seasons = null;
    return taken != null
        ? taken
        : new Seasons(season(clock, clock.calendar(step)), season(clock, clock.calendar(step + 1)));
  }

  SeasonalLagStats season(StepClock clock, StepCalendar when) {
    return new SeasonalLagStats(when, step, clock.week, history, profile);
  }

  float last() {
    return history.get(step);
  }

  /** Steps since the series started, with or without data. */
  int age() {
    return (int) Math.min(step - firstStep + 1, Integer.MAX_VALUE);
  }

  /** The long memory counts as changed only when the stored one has grown too old. */
  @Override
  public Optional<LongMemory> takeSlowPartIfChanged() {
    if (!longMemorySchedule.isDue()) {
      return Optional.empty();
    }
    longMemorySchedule.markStored(step);
    return Optional.of(new LongMemory(profile, coarse));
  }

  @Override
  public void restoreSlowPart(LongMemory stored) {
    profile = stored.profile;
    coarse = stored.coarse;
    longMemorySchedule.markRestored();
    longMemoryBehind = true;
  }

  /**
   * Leaves out the history's chunks, which must have been saved to their store first, and a long
   * memory that is stored apart.
   */
  public void write(DataOutput out) throws IOException {
    history.writeIndex(out);
    ewma.write(out);
    quantiles.write(out);
    Codecs.write(out, diffs, HorizonDiffStats::write);
    errors.write(out);
    calendar.write(out);
    out.writeByte(month);
    FloatArrays.write(out, nextAnchors);
    out.writeLong(step);
    out.writeLong(previousStep);
    out.writeLong(firstStep);
    out.writeLong(lastChange);
    out.writeBoolean(beenNegative);
    longMemorySchedule.write(out);
    if (!longMemorySchedule.hasBeenStored()) {
      new LongMemory(profile, coarse).write(out);
    }
    out.writeBoolean(fromStateVersion1);
  }

  /** The history's chunks must then be loaded from their store. */
  public static SeriesFeatureState read(DataInput in) throws IOException {
    SeriesFeatureState memory = new SeriesFeatureState();
    memory.history.readIndex(in);
    memory.ewma = EwmaStats.read(in);
    if (StateVersion.of(in) < 2) {
      memory.profile = HourOfWeekProfile.read(in);
    }
    memory.quantiles = RollingQuantiles.read(in);
    memory.diffs = Codecs.read(in, HorizonDiffStats::read);
    memory.errors = EwmaArray.read(in);
    memory.calendar = EwmaArray.read(in);
    memory.month = in.readByte();
    memory.nextAnchors = FloatArrays.read(in);
    memory.step = in.readLong();
    memory.previousStep = in.readLong();
    memory.firstStep = in.readLong();
    memory.lastChange = in.readLong();
    memory.beenNegative = in.readBoolean();
    if (StateVersion.of(in) >= 2) {
      memory.longMemorySchedule = LongMemorySchedule.read(in);
      if (!memory.longMemorySchedule.hasBeenStored()) {
        LongMemory present = LongMemory.read(in);
        memory.profile = present.profile;
        memory.coarse = present.coarse;
      }
    }
    memory.fromStateVersion1 = StateVersion.of(in) < 2 || in.readBoolean();
    return memory;
  }
}
