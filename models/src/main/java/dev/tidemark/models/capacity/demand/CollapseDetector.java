package dev.tidemark.models.capacity.demand;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;

/**
 * Tells a sudden fall far below the usual, which is more often an outage upstream than a lasting
 * change.
 */
final class CollapseDetector {
  /** As shares of the lower of recent demand and the usual low. */
  private static final double BEGINS = 0.4;

  private static final double ENDS = 0.6;

  private HalfHourLog lows = new HalfHourLog();
  private double last;
  private double beforeLast;

  /** Demand before the present collapse, and when that began; 0 outside one. */
  private double fellFrom;

  private long since;

  /** Takes a step's demand, and returns whether it has collapsed. */
  boolean observe(long time, double demand, long timeout) {
    lows.add(time, demand, Math::min);
    // A fall within a step shows over two.
    double recent = Math.max(last, beforeLast);
    if (fellFrom > 0) {
      if (time - since >= timeout || !(demand < ENDS * Math.min(fellFrom, usualLow(time)))) {
        fellFrom = 0;
      }
    } else if (timeout > 0
        && demand >= 0
        && demand < BEGINS * recent
        && demand < BEGINS * usualLow(time)) {
      fellFrom = recent;
      since = time;
    }
    beforeLast = last;
    last = demand;
    return fellFrom > 0;
  }

  /**
   * Takes a step without members, and returns whether there was no demand at this time of an
   * earlier day.
   */
  boolean observeEmpty(long time) {
    observe(time, 0, 0);
    return Arrays.stream(lows.earlierDays(time, Math::min)).anyMatch(low -> low == 0);
  }

  /** The median of earlier days' lows, or last week's if that is lower; NaN on the first day. */
  private double usualLow(long time) {
    double[] days = lows.earlierDays(time, Math::min);
    return days.length == 0
        ? Double.NaN
        : Math.min(
            days[days.length / 2], lows.daysBefore(time, 7, Math::min).orElse(Double.MAX_VALUE));
  }

  void write(DataOutput out) throws IOException {
    lows.write(out);
    out.writeDouble(last);
    out.writeDouble(beforeLast);
    out.writeDouble(fellFrom);
    out.writeLong(since);
  }

  static CollapseDetector read(DataInput in) throws IOException {
    CollapseDetector detector = new CollapseDetector();
    detector.lows = HalfHourLog.read(in);
    detector.last = in.readDouble();
    detector.beforeLast = in.readDouble();
    detector.fellFrom = in.readDouble();
    detector.since = in.readLong();
    return detector;
  }
}
