package dev.tidemark.models.anomaly;

/** A step's evidence for an episode. */
interface Breach {
  /** Its kind, as far as this step shows. */
  Anomaly.Type type();

  float expected();

  /** How far beyond the threshold it lies; over 1 is a breach. */
  double margins();

  String reason(DetectorSignals signals, String clock, Past past);

  /**
   * What a reason may say of the past.
   *
   * @param days of data in the normal range
   * @param calmDays since the series last had values that were left out of that range
   */
  record Past(double days, double calmDays) {}
}
