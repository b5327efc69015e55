package dev.tidemark.models.racann;

/**
 * A RACANN backend, which runs and trains one context's weights. It stands between the models and
 * Deeplearning4j, which they may not know.
 */
public interface RacannBackend {
  /**
   * Where Adam has got to.
   *
   * @param moments empty at the start
   */
  record Momentum(float[] moments, int updates) {
    public static final Momentum NONE = new Momentum(new float[0], 0);
  }

  float[] predict(RacannWeights assembled, float[][] inputs);

  /** Trains the assembly in place by squared error, with all the examples as one batch. */
  Momentum fit(
      RacannWeights assembled, float[][] inputs, float[] labels, int epochs, Momentum momentum);
}
