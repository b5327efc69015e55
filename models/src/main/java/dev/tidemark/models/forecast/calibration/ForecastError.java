package dev.tidemark.models.forecast.calibration;

/**
 * The error of a past forecast, once its actual value is known.
 *
 * @param naiveLoss the naive forecast's pinball loss on the same value; NaN if there was none
 * @param usualNaiveLoss its recent mean for this series and horizon, which makes series comparable
 * @param covered whether the value lay at or under the 95th percentile
 */
public record ForecastError(float loss, float naiveLoss, float usualNaiveLoss, boolean covered) {}
