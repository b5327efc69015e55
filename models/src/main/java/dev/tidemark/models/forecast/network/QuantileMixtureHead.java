package dev.tidemark.models.forecast.network;

import dev.tidemark.models.forecast.features.Anchors;
import dev.tidemark.models.forecast.features.HorizonFeatures;
import dev.tidemark.models.numeric.FastExp;
import dev.tidemark.models.numeric.QuantileGrid;
import java.util.Arrays;

/**
 * Turns each column of a batch's outputs into a curve. At each knot a softmax mixes the anchors,
 * and the knot gets an offset: {@code knot = sum(share * anchor) + exp(width) * offset}. An
 * anchor's logit tilts with the knot's level, so the low knots can rest on a floor while the high
 * ones rest on a ceiling. Every loop runs along the columns.
 */
final class QuantileMixtureHead {
  private static final int ANCHORS = Anchors.POINTS + Anchors.CURVES;
  private static final int TILTS = ANCHORS;
  private static final int WIDTH = TILTS + ANCHORS;
  private static final int OFFSETS = WIDTH + 1;
  static final int OUTPUTS = OFFSETS + QuantileGrid.KNOTS;
  static final int ANCHOR_VALUES = HorizonFeatures.curveStart(Anchors.CURVES);

  private static final float WIDEST = 7;

  /** Examples whose forecast spans more scales than this count for less. */
  private static final float DAMPED_SPREAD = 2;

  /** In scales. An anchor times its weight must fit a float. */
  private static final float FARTHEST_ANCHOR = 0x1p50f;

  /** Narrower batches are padded, or Java would stop vectorising the loops for wide ones too. */
  private static final int FEWEST_COLUMNS = 64;

  /** Added and taken off again, it rounds to zero what would turn into slow subnormal numbers. */
  private static final float FLUSH = 1e-9f;

  private final Workspace space;
  private final int columns;
  private final float[][] anchorsByColumn;
  private final float[][] outputs;
  private final float[][] values;

  /** For each anchor, 1 where it is known and 0 elsewhere. */
  private final float[][] known;

  private final float[][] totals;
  private final float[][] mixed;
  private final float[] widths;
  private final float[] weights;

  /** Of a row for each output, and each column's anchors. */
  QuantileMixtureHead(float[][] outputs, float[][] anchorsByColumn, Workspace space) {
    this.space = space;
    this.anchorsByColumn = anchorsByColumn;
    columns = anchorsByColumn.length;
    int padded = Math.max(columns, FEWEST_COLUMNS);
    this.outputs = MatrixKernels.withColumns(outputs, padded);
    values = MatrixKernels.withColumns(space.transposed(anchorsByColumn, ANCHOR_VALUES), padded);
    known = space.any(ANCHORS, padded);
    totals = space.zeros(QuantileGrid.KNOTS, padded);
    mixed = space.zeros(QuantileGrid.KNOTS, padded);
    widths = new float[padded];
    weights = new float[padded];
    maskUnknownAnchors();
    mix();
    for (int column = 0; column < columns; column++) {
      widths[column] = FastExp.of(Math.max(-2 * WIDEST, Math.min(outputs[WIDTH][column], WIDEST)));
    }
  }

  /** The head of some of the columns. */
  QuantileMixtureHead of(int[] chosen) {
    return new QuantileMixtureHead(
        MatrixKernels.columns(outputs, chosen),
        Arrays.stream(chosen).mapToObj(column -> anchorsByColumn[column]).toArray(float[][]::new),
        space);
  }

  private void maskUnknownAnchors() {
    for (int anchor = 0; anchor < ANCHORS; anchor++) {
      float[] first = valuesOf(anchor, 0);
      for (int column = 0; column < first.length; column++) {
        known[anchor][column] = Float.isNaN(first[column]) ? 0 : 1;
      }
    }
    for (float[] row : values) {
      for (int column = 0; column < row.length; column++) {
        if (!(Math.abs(row[column]) <= FARTHEST_ANCHOR)) {
          row[column] = Float.isNaN(row[column]) ? 0 : Math.copySign(FARTHEST_ANCHOR, row[column]);
        }
      }
    }
  }

  private float[] valuesOf(int anchor, int knot) {
    return values[
        anchor < Anchors.POINTS
            ? anchor
            : HorizonFeatures.curveStart(anchor - Anchors.POINTS) + knot];
  }

  /** An anchor's weights at a knot, which the next call overwrites. */
  private float[] weigh(int anchor, int knot) {
    SoftExp.of(outputs[anchor], probit(knot), outputs[TILTS + anchor], known[anchor], weights);
    return weights;
  }

  private static float probit(int knot) {
    return (float) QuantileGrid.probitOfKnot(knot);
  }

  private void mix() {
    for (int anchor = 0; anchor < ANCHORS; anchor++) {
      for (int knot = 0; knot < QuantileGrid.KNOTS; knot++) {
        accumulate(weigh(anchor, knot), valuesOf(anchor, knot), totals[knot], mixed[knot]);
      }
    }
    for (int knot = 0; knot < QuantileGrid.KNOTS; knot++) {
      MatrixKernels.divide(mixed[knot], totals[knot]);
    }
  }

  private static void accumulate(float[] weights, float[] values, float[] totals, float[] sums) {
    for (int i = 0; i < weights.length; i++) {
      float weight = weights[i];
      totals[i] += weight;
      sums[i] += weight * values[i];
    }
  }

  /** As a distance from the last value over the scale. A column's knots aren't yet in order. */
  float knot(int column, int knot) {
    return mixed[knot][column] + widths[column] * offset(column, knot);
  }

  /** Outputs of zero give a normal distribution. */
  private float offset(int column, int knot) {
    return outputs[OFFSETS + knot][column] + 0.5f * probit(knot);
  }

  /** A row for each anchor, with its share in a knot. */
  float[][] shares(int knot) {
    float[][] shares = new float[ANCHORS][];
    for (int anchor = 0; anchor < ANCHORS; anchor++) {
      shares[anchor] = weigh(anchor, knot).clone();
      MatrixKernels.divide(shares[anchor], totals[knot]);
    }
    return shares;
  }

  /**
   * Sample weights that keep one example with a very wide forecast from dominating a batch. They
   * don't look at the label, so unlike clipping they leave the quantiles unbiased.
   */
  float[] damping() {
    float[] spreads = new float[weights.length];
    for (int anchor = 0; anchor < ANCHORS; anchor++) {
      addDistances(
          weigh(anchor, QuantileGrid.P90),
          valuesOf(anchor, QuantileGrid.P90),
          mixed[QuantileGrid.P50],
          spreads);
    }
    float[] damping = new float[columns];
    for (int column = 0; column < columns; column++) {
      float spread = widths[column] + spreads[column] / totals[QuantileGrid.P90][column];
      damping[column] = 1 / (1 + spread / DAMPED_SPREAD);
    }
    return damping;
  }

  private static void addDistances(float[] weights, float[] values, float[] from, float[] sums) {
    for (int i = 0; i < sums.length; i++) {
      sums[i] += weights[i] * Math.abs(values[i] - from[i]);
    }
  }

  /** The gradient of the damped pinball loss with respect to the outputs. A NaN label has none. */
  float[][] gradient(float[] labels) {
    float[] damping = damping();
    float[][] gradient = space.zeros(OUTPUTS, weights.length);
    for (int knot = 0; knot < QuantileGrid.KNOTS; knot++) {
      float[] knotGradient = new float[weights.length];
      for (int column = 0; column < columns; column++) {
        float below = labels[column] < knot(column, knot) ? 1 : 0;
        knotGradient[column] =
            Float.isNaN(labels[column]) ? 0 : damping[column] * (below - QuantileGrid.level(knot));
      }
      addGradient(knot, knotGradient, gradient);
    }
    for (int column = 0; column < columns; column++) {
      if (outputs[WIDTH][column] >= WIDEST) {
        gradient[WIDTH][column] = Math.max(0, gradient[WIDTH][column]);
      }
    }
    return MatrixKernels.withColumns(gradient, columns);
  }

  /** The gradient of each median with respect to the outputs. */
  float[][] medianGradient() {
    float[] ones = new float[weights.length];
    Arrays.fill(ones, 1);
    float[][] gradient = space.zeros(OUTPUTS, weights.length);
    addGradient(QuantileGrid.P50, ones, gradient);
    return MatrixKernels.withColumns(gradient, columns);
  }

  /** It overwrites the knot's gradient. */
  private void addGradient(int knot, float[] knotGradient, float[][] into) {
    for (int column = 0; column < columns; column++) {
      into[WIDTH][column] += knotGradient[column] * widths[column] * offset(column, knot);
      into[OFFSETS + knot][column] += knotGradient[column] * widths[column];
    }
    MatrixKernels.divide(knotGradient, totals[knot]);
    for (int anchor = 0; anchor < ANCHORS; anchor++) {
      float[] along = weigh(anchor, knot);
      SoftExp.differentiate(outputs[anchor], probit(knot), outputs[TILTS + anchor], along);
      scaleByResidual(along, knotGradient, valuesOf(anchor, knot), mixed[knot]);
      MatrixKernels.add(into[anchor], along);
      MatrixKernels.addScaled(into[TILTS + anchor], probit(knot), along);
    }
  }

  private static void scaleByResidual(
      float[] along, float[] factors, float[] values, float[] mixed) {
    for (int i = 0; i < along.length; i++) {
      along[i] = (along[i] * factors[i] * (values[i] - mixed[i]) + FLUSH) - FLUSH;
    }
  }
}
