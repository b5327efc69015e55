package dev.tidemark.models.forecast.features;

import dev.tidemark.models.numeric.EwmaArray;
import java.time.Duration;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * A step clock: step arithmetic and calendar lookups for one step length and zone. It remembers
 * recent answers and has working arrays, so threads can't share it.
 */
public final class StepClock {
  static final int DAYS = 7;
  static final int HOURS_OF_WEEK = 168;
  private static final long HOUR = Duration.ofHours(1).toMillis();
  private static final long DAY = 24 * HOUR;
  private static final int REMEMBERED = 1024;

  final long length;
  final int hour;
  final int day;
  final int week;
  final float twentyMinuteRate;
  final float twoHourRate;
  final float eightHourRate;
  final float dayRate;
  final float twoDayRate;

  public final ZoneId zone;
  final AnalogSearch analogSearch = new AnalogSearch();
  private final @Nullable StepCalendar[] calendars = new StepCalendar[REMEMBERED];

  public StepClock(long stepLength, ZoneId zone) {
    this.length = stepLength;
    this.zone = zone;
    hour = steps(HOUR);
    day = steps(DAY);
    week = steps(DAYS * DAY);
    twentyMinuteRate = rate(HOUR / 3);
    twoHourRate = rate(2 * HOUR);
    eightHourRate = rate(8 * HOUR);
    dayRate = rate(DAY);
    twoDayRate = rate(2 * DAY);
  }

  private int steps(long millis) {
    return (int) Math.max(1, Math.round((double) millis / length));
  }

  private float rate(long halfLife) {
    return EwmaArray.rate((double) halfLife / length);
  }

  StepCalendar calendar(long step) {
    int slot = Math.floorMod(step, REMEMBERED);
    StepCalendar when = calendars[slot];
    if (when == null || when.step != step) {
      when = new StepCalendar(step, length, zone);
      calendars[slot] = when;
    }
    return when;
  }
}
