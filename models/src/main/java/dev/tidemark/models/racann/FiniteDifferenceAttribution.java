package dev.tidemark.models.racann;

import dev.tidemark.models.explain.Explanation;
import dev.tidemark.models.explain.FeatureContribution;
import dev.tidemark.models.explain.LinguisticVariable;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Finite-difference feature attribution, for any model of RACANN's inputs (section 5.3.3). */
public final class FiniteDifferenceAttribution {
  private static final float NUDGE = 0.01f;

  private FiniteDifferenceAttribution() {}

  /** An input's influence is the size of the output's gradient, by central differences. */
  public static Explanation explain(float[] inputs, Function<float[][], float[]> model) {
    float[][] rows = new float[2 * inputs.length + 1][];
    Arrays.setAll(rows, row -> inputs.clone());
    for (int input = 0; input < inputs.length; input++) {
      rows[2 * input][input] += NUDGE;
      rows[2 * input + 1][input] -= NUDGE;
    }
    float[] outputs = model.apply(rows);
    double[] slopes =
        IntStream.range(0, inputs.length)
            .mapToDouble(input -> Math.abs(outputs[2 * input] - outputs[2 * input + 1]))
            .toArray();
    double total = Arrays.stream(slopes).sum() + Double.MIN_NORMAL;
    List<FeatureContribution> contributions =
        IntStream.range(0, inputs.length)
            .mapToObj(
                input -> {
                  int row = RacannWindow.row(input);
                  // A change runs from -1 to 1.
                  float level = row == 8 || row == 12 ? (inputs[input] + 1) / 2 : inputs[input];
                  return new FeatureContribution(
                      RacannWindow.name(input),
                      row <= 2 ? LinguisticVariable.PROGRESS : LinguisticVariable.AMOUNT,
                      (float) (slopes[input] / total),
                      clamp(level));
                })
            .toList();
    return new Explanation(contributions, clamp(outputs[outputs.length - 1]));
  }

  private static float clamp(float share) {
    return Math.max(0, Math.min(1, share));
  }
}
