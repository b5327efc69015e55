package dev.tidemark.models.network;

/**
 * {@code exp(8 asinh(x / 8))}, which is the exponential near zero and a power far from it. A
 * softmax over it needs no maximum taken first, and its loop is one that Java vectorises.
 */
final class SoftExp {
  private SoftExp() {}

  /** Multiplies each factor by the function of its argument. It overwrites the arguments. */
  static void multiply(float[] factors, float[] arguments) {
    for (int i = 0; i < arguments.length; i++) {
      float x = arguments[i] * 0.125f;
      arguments[i] = x + (float) Math.sqrt(1 + x * x);
    }
    for (int i = 0; i < factors.length; i++) {
      // The addend keeps a root that has rounded to nothing from giving a subnormal power.
      float root = arguments[i] + 1e-4f;
      float square = root * root;
      float fourth = square * square;
      factors[i] *= fourth * fourth;
    }
  }

  /** The derivative over the value. */
  static float relativeSlope(float x) {
    return 1 / (float) Math.sqrt(1 + x * x / 64);
  }
}
