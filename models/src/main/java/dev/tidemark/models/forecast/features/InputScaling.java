package dev.tidemark.models.forecast.features;

/** Scales values into network inputs that are free of the series' unit and size. */
final class InputScaling {
  private static final float LIMIT = 4;
  private static final float HALF_LN_2 = 0.3465736f;

  private InputScaling() {}

  /** A signed difference. */
  static float distance(float distance, float scale) {
    return squash(distance / scale);
  }

  /** A size, such as an error or a spread. */
  static float spread(float spread, float scale) {
    return Float.isNaN(spread) ? spread : Math.min(halfLog(spread / scale + 0.02f), LIMIT);
  }

  /** A factor around one. */
  static float logFactor(float factor) {
    return Float.isNaN(factor) ? factor : squash(4 * halfLog(Math.max(0.05f, factor)));
  }

  static float flag(boolean set) {
    return set ? 1 : 0;
  }

  /** Like asinh: steep near zero, logarithmic far from it, and bounded. */
  static float squash(float x) {
    float size = halfLog(1 + 4 * Math.abs(x));
    return Float.isNaN(x) ? x : Math.copySign(size < LIMIT ? size : LIMIT, x);
  }

  /** Half the natural logarithm, to 0.003, from the float's bits. A sample takes some 300. */
  static float halfLog(float x) {
    int bits = Float.floatToRawIntBits(x);
    float fraction = (bits & 0x7fffff) * 0x1p-23f;
    return HALF_LN_2 * ((bits >> 23) - 127 + fraction * (1.3466f - 0.3466f * fraction));
  }
}
