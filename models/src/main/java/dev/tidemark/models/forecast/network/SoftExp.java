package dev.tidemark.models.forecast.network;

/**
 * {@code exp(8 asinh(x / 8))}, which is the exponential near zero and a power far from it. A
 * softmax over it needs no maximum taken first, and its loops are ones that Java vectorises.
 */
final class SoftExp {
  private SoftExp() {}

  /** The function of each {@code logit + probit * tilt}, times a factor. */
  static void of(float[] logits, float probit, float[] tilts, float[] factors, float[] into) {
    eighthRoots(logits, probit, tilts, into);
    for (int i = 0; i < into.length; i++) {
      // The addend keeps a root that has rounded to nothing from giving a subnormal power.
      float root = into[i] + 1e-4f;
      float square = root * root;
      float fourth = square * square;
      into[i] = factors[i] * (fourth * fourth);
    }
  }

  private static void eighthRoots(float[] logits, float probit, float[] tilts, float[] into) {
    for (int i = 0; i < into.length; i++) {
      float x = (logits[i] + probit * tilts[i]) * 0.125f;
      into[i] = x + (float) Math.sqrt(1 + x * x);
    }
  }

  /** Turns the function's values, or multiples of them, into those of its derivative. */
  static void differentiate(float[] logits, float probit, float[] tilts, float[] values) {
    for (int i = 0; i < values.length; i++) {
      float x = (logits[i] + probit * tilts[i]) * 0.125f;
      values[i] /= (float) Math.sqrt(1 + x * x);
    }
  }
}
