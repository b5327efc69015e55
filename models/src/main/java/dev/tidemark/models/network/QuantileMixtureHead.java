package dev.tidemark.models.network;

import dev.tidemark.models.features.Anchors;
import dev.tidemark.models.features.Outlook;
import dev.tidemark.models.numeric.Curves;
import dev.tidemark.models.numeric.FastExp;

/**
 * Turns one row of outputs into a curve. At each knot a softmax mixes the anchors, and the knot
 * gets an offset: {@code knot = sum(share * anchor) + exp(width) * offset}. An anchor's logit tilts
 * with the knot's level, so the low knots can rest on a floor while the high ones rest on a
 * ceiling.
 */
final class QuantileMixtureHead {
  private static final int ANCHORS = Anchors.POINTS + Anchors.CURVES;
  private static final int TILTS = ANCHORS;
  private static final int WIDTH = TILTS + ANCHORS;
  private static final int OFFSETS = WIDTH + 1;
  static final int OUTPUTS = OFFSETS + Curves.KNOTS;

  private static final float WIDEST = 7;

  /** Examples whose forecast spans more scales than this count for less. */
  private static final float DAMPED_SPREAD = 2;

  /** A cell is one anchor at one knot. They lie in one array, knot by knot, for one long loop. */
  private static final int CELLS = Curves.KNOTS * ANCHORS;

  private static final float[] PROBITS = new float[CELLS];

  static {
    for (int cell = 0; cell < CELLS; cell++) {
      PROBITS[cell] = (float) Curves.probitOfKnot(cell / ANCHORS);
    }
  }

  /** The curve, as distances from the last value over the scale; not yet sorted. */
  final float[] knots = new float[Curves.KNOTS];

  private final float[] outputs;
  private final float[] values = new float[CELLS];
  private final float[] weights = new float[CELLS];
  private final float[] totals = new float[Curves.KNOTS];
  private final float[] mixed = new float[Curves.KNOTS];
  private final float width;

  QuantileMixtureHead(float[] outputs, float[] anchors) {
    this.outputs = outputs;
    width = FastExp.of(Math.max(-2 * WIDEST, Math.min(outputs[WIDTH], WIDEST)));
    float[] logits = new float[CELLS];
    float[] tilts = new float[CELLS];
    for (int anchor = 0; anchor < ANCHORS; anchor++) {
      float value =
          anchors[anchor < Anchors.POINTS ? anchor : Outlook.curveStart(anchor - Anchors.POINTS)];
      boolean known = !Float.isNaN(value);
      values[anchor] = known ? value : 0;
      weights[anchor] = known ? 1 : 0;
      logits[anchor] = outputs[anchor];
      tilts[anchor] = outputs[TILTS + anchor];
    }
    for (float[] cells : new float[][] {values, weights, logits, tilts}) {
      for (int filled = ANCHORS; filled < CELLS; filled *= 2) {
        System.arraycopy(cells, 0, cells, filled, Math.min(filled, CELLS - filled));
      }
    }
    for (int anchor = Anchors.POINTS; anchor < ANCHORS; anchor++) {
      for (int knot = 1; knot < Curves.KNOTS && weights[anchor] > 0; knot++) {
        values[knot * ANCHORS + anchor] =
            anchors[Outlook.curveStart(anchor - Anchors.POINTS) + knot];
      }
    }
    tilt(logits, tilts);
    SoftExp.multiply(weights, logits);
    mix();
  }

  private static void tilt(float[] logits, float[] tilts) {
    for (int cell = 0; cell < logits.length; cell++) {
      logits[cell] += PROBITS[cell] * tilts[cell];
    }
  }

  private void mix() {
    for (int knot = 0; knot < Curves.KNOTS; knot++) {
      double total = 0;
      double sum = 0;
      for (int cell = knot * ANCHORS; cell < (knot + 1) * ANCHORS; cell++) {
        total += weights[cell];
        sum += (double) weights[cell] * values[cell];
      }
      totals[knot] = (float) total;
      mixed[knot] = (float) (sum / total);
      knots[knot] = mixed[knot] + width * offset(knot);
    }
  }

  /** Outputs of zero give a normal distribution. */
  private float offset(int knot) {
    return outputs[OFFSETS + knot] + 0.5f * (float) Curves.probitOfKnot(knot);
  }

  /** Each anchor's share in a knot. */
  float[] shares(int knot) {
    float[] shares = new float[ANCHORS];
    float normaliser = 1 / totals[knot];
    for (int anchor = 0; anchor < ANCHORS; anchor++) {
      float share = weights[knot * ANCHORS + anchor] * normaliser;
      // Shares too small to matter would only bring in subnormal numbers, which are slow.
      shares[anchor] = share > 1e-6f ? share : 0;
    }
    return shares;
  }

  /**
   * A sample weight that keeps one example with a very wide forecast from dominating a batch. It
   * doesn't look at the label, so unlike clipping it leaves the quantiles unbiased.
   */
  float damping() {
    float spread = width;
    float[] shares = shares(Curves.P90);
    for (int anchor = 0; anchor < ANCHORS; anchor++) {
      spread +=
          shares[anchor] * Math.abs(values[Curves.P90 * ANCHORS + anchor] - mixed[Curves.P50]);
    }
    return 1 / (1 + spread / DAMPED_SPREAD);
  }

  /** The pinball loss that {@link #gradient} descends. */
  double loss(float label) {
    double loss = 0;
    for (int knot = 0; knot < Curves.KNOTS; knot++) {
      loss += Curves.pinball(Curves.level(knot), knots[knot], label);
    }
    return loss;
  }

  /** Fills zeros with the gradient of the loss, times a weight, with respect to the outputs. */
  void gradient(float label, float weight, float[] into) {
    for (int knot = 0; knot < Curves.KNOTS; knot++) {
      addGradient(knot, weight * ((label < knots[knot] ? 1 : 0) - Curves.level(knot)), into);
    }
    into[WIDTH] = outputs[WIDTH] < WIDEST || into[WIDTH] > 0 ? into[WIDTH] : 0;
  }

  /** The gradient of the median with respect to the outputs. */
  float[] medianGradient() {
    float[] gradient = new float[OUTPUTS];
    addGradient(Curves.P50, 1, gradient);
    return gradient;
  }

  private void addGradient(int knot, float knotGradient, float[] into) {
    into[WIDTH] += knotGradient * width * offset(knot);
    into[OFFSETS + knot] += knotGradient * width;
    float probit = (float) Curves.probitOfKnot(knot);
    float[] shares = shares(knot);
    for (int anchor = 0; anchor < ANCHORS; anchor++) {
      float along =
          knotGradient
              * shares[anchor]
              * (values[knot * ANCHORS + anchor] - mixed[knot])
              * SoftExp.relativeSlope(outputs[anchor] + probit * outputs[TILTS + anchor]);
      into[anchor] += along;
      into[TILTS + anchor] += along * probit;
    }
  }
}
