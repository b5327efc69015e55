package dev.tidemark.models.racann;

/**
 * RACANN's weights for one context. The month's and the weekday's are the very arrays that other
 * contexts use, so training one changes all. Each holds a matrix, unit by unit, and then its
 * biases.
 */
public record RacannWeights(float[] month, float[] weekday, float[] output) {
  public static final int UNITS = 12;
}
