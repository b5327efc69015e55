package dev.tidemark.models.anomaly;

import dev.tidemark.models.series.DisplayFormat;

/**
 * A signal that has left its normal range.
 *
 * @param bound the normal value that it has passed
 * @param margins how far beyond it lies; over 1 is a breach
 */
record ThresholdBreach(int slot, boolean rise, float bound, float expected, double margins)
    implements Breach {
  @Override
  public Anomaly.Type type() {
    if (slot >= DetectorSignals.HOURS) {
      return Anomaly.Type.OUT_OF_SEASON;
    }
    return slot == DetectorSignals.HOUR_MEAN
        ? Anomaly.Type.LEVEL_SHIFT
        : rise ? Anomaly.Type.SPIKE : Anomaly.Type.DROP;
  }

  @Override
  public String reason(DetectorSignals signals, String clock, Past past) {
    String start = DisplayFormat.number(signals.value()) + " at " + clock;
    // Only then does the normal range hold every value of its days.
    boolean calm = past.calmDays() >= past.days();
    String span = DisplayFormat.days(past.days());
    String limit = DisplayFormat.number(bound);
    String stayed =
        (rise && bound == 0 ? " stayed at " : rise ? " stayed under " : " stayed over ")
            + limit
            + " for "
            + span;
    String normally = (rise ? " normally at most " : " normally at least ") + limit;
    return switch (slot) {
          case DetectorSignals.VALUE -> start + (calm ? "; it has" + stayed : "; it is" + normally);
          case DetectorSignals.HOUR_MEAN ->
              DisplayFormat.number(signals.hourMean())
                  + " over the hour to "
                  + clock
                  + (calm ? "; the hourly mean has" + stayed : "; the hourly mean is" + normally);
          case DetectorSignals.RESIDUAL ->
              start
                  + ", where "
                  + DisplayFormat.number(expected)
                  + " was forecast"
                  + (calm ? "; the greatest surprise in " + span : "");
          // An hour's range leaves out what lasts under twenty minutes.
          default -> start + "; at this hour it is" + normally;
        }
        + (calm || past.calmDays() < 1.0 / 24
            ? ""
            : "; it was last abnormal " + DisplayFormat.days(past.calmDays()) + " ago");
  }
}
