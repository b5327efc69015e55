package dev.tidemark.models.anomaly;

import dev.tidemark.models.forecast.features.HourlyRange;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Tests one step's signals against their normal ranges. A signal breaches when it passes its normal
 * range by a margin: a share of that range or, for a series that is mostly noise, a multiple of the
 * noise.
 *
 * @param least the smallest deviation that counts, in the series' unit
 * @param bootstrapMargin a further margin, in the series' unit
 */
record ThresholdRules(
    NormalRange normalRange,
    AnomalyConfig config,
    float least,
    float bootstrapMargin,
    HourlyRange hourlyRange) {
  // For the value, the hourly mean and the normalized residual.
  private static final float[] RANGE_SHARES = {0.05f, 0.05f, 0.3f};
  private static final float[] NOISES = {0.55f, 1.3f, 2};

  /**
   * A short history underestimates the noise's extremes. With this many days of it, the noise
   * margin is doubled.
   */
  private static final float WARMUP_DAYS = 4;

  private static final float SEASON_SHARE = 0.4f;

  /** Only a day whose hours differ by this share of the range has seasons. */
  private static final float LEAST_SWING = 0.45f;

  /** A value within this many band widths of its forecast was foreseen. */
  private static final float EXPECTED_RESIDUAL = 1;

  /**
   * The first breach, if any.
   *
   * @param ongoing whether an episode is open, which the forecast may have followed
   */
  Optional<Breach> find(DetectorSignals signals, boolean ongoing) {
    // A new extreme that was forecast, such as a larger nightly job, is no anomaly.
    boolean foreseen = !ongoing && Math.abs(signals.normalizedResidual()) < EXPECTED_RESIDUAL;
    // The normal range leaves episodes out, so what is often in one would never become normal.
    boolean rare = ongoing || hourlyRange.isRare(signals.value());
    ThresholdBreach found =
        foreseen || !rare
            ? null
            : beyond(
                DetectorSignals.VALUE,
                signals,
                ongoing ? normalRange.mean(DetectorSignals.VALUE) : signals.expected());
    ThresholdBreach normalizedResidual =
        found == null && normalRange.days() >= 1
            ? beyond(DetectorSignals.RESIDUAL, signals, signals.expected())
            : null;
    if (found == null && normalRange.days() >= 3) {
      // It must have held for twenty minutes, unless the residual is a breach too.
      found =
          normalizedResidual == null
              ? outOfSeason(signals, signals.floor(), signals.ceiling())
              : outOfSeason(signals, signals.value(), signals.value());
    }
    if (found == null && rare) {
      found =
          normalizedResidual != null
              ? normalizedResidual
              : beyond(DetectorSignals.HOUR_MEAN, signals, normalRange.mean(DetectorSignals.VALUE));
    }
    return Optional.ofNullable(found);
  }

  private @Nullable ThresholdBreach beyond(int slot, DetectorSignals signals, float expected) {
    float signal = signals.get(slot);
    boolean rise = signal > normalRange.extremes().high(slot);
    if (!rise && !(signal < normalRange.extremes().low(slot))) {
      return null;
    }
    double shortHistoryFactor = 1 + WARMUP_DAYS / Math.max(1, normalRange.days());
    double margin =
        Math.max(
            RANGE_SHARES[slot] * normalRange.range(slot),
            shortHistoryFactor * NOISES[slot] * normalRange.noise(slot));
    float bound = rise ? normalRange.extremes().high(slot) : normalRange.extremes().low(slot);
    float deviation = (slot == DetectorSignals.HOUR_MEAN ? signal : signals.value()) - expected;
    return finding(slot, rise, bound, expected, Math.abs(signal - bound), margin, deviation);
  }

  private @Nullable ThresholdBreach outOfSeason(
      DetectorSignals signals, float floor, float ceiling) {
    float low = Float.POSITIVE_INFINITY;
    float high = Float.NEGATIVE_INFINITY;
    // A ramp may come an hour early or late.
    for (int hour = signals.hour() - 1; hour <= signals.hour() + 1; hour++) {
      low = Math.min(low, normalRange.extremes().low(DetectorSignals.slotOf(hour)));
      high = Math.max(high, normalRange.extremes().high(DetectorSignals.slotOf(hour)));
    }
    boolean rise = floor > high;
    // Until a whole week is known, a quiet day may be the weekend.
    boolean fall = ceiling < low && normalRange.days() >= 7;
    float range = normalRange.range(DetectorSignals.HOUR_MEAN);
    if (!(rise || fall) || normalRange.swing() < LEAST_SWING * range) {
      return null;
    }
    int slot = DetectorSignals.slotOf(signals.hour());
    double margin = Math.max(SEASON_SHARE * range, 2 * normalRange.noise(DetectorSignals.VALUE));
    float excess = rise ? floor - high : low - ceiling;
    return finding(
        slot,
        rise,
        rise ? high : low,
        normalRange.mean(slot),
        excess,
        margin,
        signals.value() - normalRange.mean(slot));
  }

  private @Nullable ThresholdBreach finding(
      int slot,
      boolean rise,
      float bound,
      float expected,
      float excess,
      double margin,
      float deviation) {
    double needed =
        (margin + (slot == DetectorSignals.RESIDUAL ? 0 : bootstrapMargin)) / config.sensitivity();
    double margins = Math.min(excess / needed, Math.abs(deviation) / least);
    return margins > 1 && config.watches(rise)
        ? new ThresholdBreach(slot, rise, bound, expected, margins)
        : null;
  }
}
