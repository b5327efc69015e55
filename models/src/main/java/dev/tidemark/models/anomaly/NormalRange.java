package dev.tidemark.models.anomaly;

import dev.tidemark.models.numeric.EwmaArray;
import dev.tidemark.models.storage.Codecs;
import dev.tidemark.models.storage.FloatArrays;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The range of each signal over the last four weeks, outside episodes. */
final class NormalRange {
  static final long DAY = Duration.ofDays(1).toMillis();
  private static final long WEEK = 7 * DAY;
  private static final int WEEKS = 4;

  /**
   * Oldest first; the last is being filled. A week is seven days of data, however long they took.
   */
  private final List<MinMaxTable> weeks =
      new ArrayList<>(List.of(new MinMaxTable(DetectorSignals.SLOTS)));

  private MinMaxTable all = new MinMaxTable(DetectorSignals.SLOTS);
  private EwmaArray means = new EwmaArray(DetectorSignals.SLOTS);

  /** The value's distance from its forecast, and each other signal's from its last. */
  private EwmaArray noise = new EwmaArray(DetectorSignals.HOURS);

  private float[] previous = FloatArrays.unknown(DetectorSignals.HOURS);
  private long learned;

  void learn(DetectorSignals signals, long stepLength) {
    if (endsWeek(stepLength)) {
      weeks.add(new MinMaxTable(DetectorSignals.SLOTS));
      weeks.subList(0, Math.max(0, weeks.size() - WEEKS - 1)).clear();
      gather();
    }
    learned += stepLength;
    signals.addTo(weeks.get(weeks.size() - 1));
    signals.addTo(all);
    float rate = (float) stepLength / WEEK;
    means.add(DetectorSignals.VALUE, signals.value(), rate);
    means.add(DetectorSignals.slotOf(signals.hour()), signals.value(), Math.min(1, 24 * rate));
    for (int slot = 0; slot < DetectorSignals.HOURS; slot++) {
      noise.add(
          slot,
          Math.abs(
              signals.get(slot)
                  - (slot == DetectorSignals.VALUE ? signals.expected() : previous[slot])),
          rate);
      previous[slot] = signals.get(slot);
    }
  }

  /** Whether learning one more step begins a new week. */
  boolean endsWeek(long stepLength) {
    return (learned + stepLength) / WEEK > learned / WEEK;
  }

  List<MinMaxTable> pastWeeks() {
    return List.copyOf(weeks.subList(0, weeks.size() - 1));
  }

  /** Completes a range that was written without them. */
  void restorePastWeeks(List<MinMaxTable> past) {
    weeks.subList(0, weeks.size() - 1).clear();
    weeks.addAll(0, past);
    past.forEach(all::addAll);
  }

  /** Takes what an episode showed as normal. */
  void accept(MinMaxTable extremes) {
    weeks.get(weeks.size() - 1).addAll(extremes);
    all.addAll(extremes);
  }

  private void gather() {
    all = new MinMaxTable(DetectorSignals.SLOTS);
    weeks.forEach(all::addAll);
  }

  MinMaxTable extremes() {
    return all;
  }

  float range(int slot) {
    return all.high(slot) - all.low(slot);
  }

  /** Of the values, or of an hour's. */
  float mean(int slot) {
    return means.get(slot);
  }

  float noise(int slot) {
    return noise.getOr(slot, 0);
  }

  /** How far the busiest hour of the day lies above the quietest. */
  float swing() {
    float low = Float.POSITIVE_INFINITY;
    float high = Float.NEGATIVE_INFINITY;
    for (int slot = DetectorSignals.HOURS; slot < DetectorSignals.SLOTS; slot++) {
      low = Math.min(low, means.getOr(slot, low));
      high = Math.max(high, means.getOr(slot, high));
    }
    return high - low;
  }

  /** Days of data that it rests on. */
  double days() {
    return (double) (weeks.size() > WEEKS ? WEEKS * WEEK : learned) / DAY;
  }

  void write(DataOutput out, boolean withPastWeeks) throws IOException {
    Codecs.write(
        out, weeks.subList(withPastWeeks ? 0 : weeks.size() - 1, weeks.size()), MinMaxTable::write);
    means.write(out);
    noise.write(out);
    FloatArrays.write(out, previous);
    out.writeLong(learned);
  }

  static NormalRange read(DataInput in) throws IOException {
    NormalRange normalRange = new NormalRange();
    normalRange.weeks.clear();
    normalRange.weeks.addAll(Codecs.read(in, MinMaxTable::read));
    normalRange.gather();
    normalRange.means = EwmaArray.read(in);
    normalRange.noise = EwmaArray.read(in);
    normalRange.previous = FloatArrays.read(in);
    normalRange.learned = in.readLong();
    return normalRange;
  }
}
