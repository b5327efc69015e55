package dev.tidemark.models.calibration;

import dev.tidemark.models.features.Standing;
import dev.tidemark.models.learning.Candidates;
import dev.tidemark.models.numeric.Curves;
import dev.tidemark.models.numeric.FastExp;
import dev.tidemark.models.numeric.FloatSort;
import dev.tidemark.models.numeric.RunningMeans;
import dev.tidemark.models.series.Reading;
import dev.tidemark.models.storage.Floats;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * Blends and calibrates one series' forecasts at one horizon, by the errors of its earlier ones.
 */
final class HorizonCalibrator {

  private static final int NETWORK = 0;
  private static final int NAIVE = 1;
  private static final int WEEK = 2;
  private static final int CANDIDATES = 3;

  /** A waiting forecast holds the candidates' curves, and then the finished one. */
  private static final int FINISHED = CANDIDATES * Curves.KNOTS;

  private static final int ENTRY = FINISHED + Curves.KNOTS;

  /** At most this many forecasts wait, so at long horizons only some are kept. */
  private static final int MAX_PENDING = 5;

  /** A horizon is distant if the forecasts that it keeps lie more steps apart than this. */
  private static final int LONGEST_NEAR_STRIDE = 5;

  private static final double HALF_LIFE = Duration.ofDays(2).toMillis();

  /** How fast a candidate's share falls as its loss passes the best one's. */
  private static final float SOFTMAX_GAIN = 10;

  /** With this many horizons of evidence, the shares fall half as fast. */
  private static final float EVIDENCE_PRIOR = 10;

  /** The plain candidates' share, against the network's, at equal loss. */
  private static final float BASELINE_PRIOR_WEIGHT = 0.1f;

  private static final float SHIFT_RATE = 0.002f;
  private static final float LARGEST_SHIFT = 0.5f;

  /**
   * Real series have larger errors than the prior's synthetic ones, so bands start this much wider.
   */
  private static final float WIDENING = 0.07f;

  /** One over the deviation of a knot's misses, so that the rare ones at the outer knots count. */
  private static final float[] GAINS = new float[Curves.KNOTS];

  static {
    for (int knot = 0; knot < Curves.KNOTS; knot++) {
      GAINS[knot] = (float) (0.5 / Math.sqrt(Curves.level(knot) * (1 - Curves.level(knot))));
    }
  }

  final int horizon;
  private final int stride;
  PendingForecasts pending;
  private RunningMeans losses = new RunningMeans(CANDIDATES);

  /** How far each knot's level is moved, on the probit axis. */
  private float[] shifts = new float[Curves.KNOTS];

  // The plain candidates' shares of the blend, which follow from the losses.
  private float naiveShare;
  private float weekShare;

  HorizonCalibrator(int horizon) {
    this.horizon = horizon;
    int every = (horizon + MAX_PENDING - 1) / MAX_PENDING;
    // A stride that shares a factor with the hour would see a cron job too often, or never.
    while (every % 2 == 0 || every % 3 == 0 || (every > 5 && every % 5 == 0)) {
      every++;
    }
    stride = every;
    pending = new PendingForecasts(ENTRY, mostPending());
    for (int knot = 0; knot < Curves.KNOTS; knot++) {
      shifts[knot] = WIDENING * (float) Curves.probitOfKnot(knot);
    }
  }

  boolean isDistant() {
    return stride > LONGEST_NEAR_STRIDE;
  }

  private int mostPending() {
    return (horizon + stride - 1) / stride;
  }

  void scoreDueForecasts(Reading reading, Consumer<Outcome> outcomes) {
    while (!pending.isEmpty() && pending.firstDue() <= reading.step()) {
      boolean onTime = pending.firstDue() == reading.step();
      float[] curves = pending.removeFirst();
      if (onTime && reading.isLearnable()) {
        learn(curves, (float) reading.value(), reading.length(), outcomes);
      }
    }
  }

  private void learn(float[] curves, float actual, long stepLength, Consumer<Outcome> outcomes) {
    float naiveLoss = Curves.loss(curves, NAIVE * Curves.KNOTS, actual);
    // Candidates are compared over the same steps, or not at all.
    if (!Float.isNaN(naiveLoss)) {
      float rate = (float) Math.min(0.5, Math.log(2) * stride * stepLength / HALF_LIFE);
      losses.add(NETWORK, Curves.loss(curves, NETWORK * Curves.KNOTS, actual), rate);
      losses.add(NAIVE, naiveLoss, rate);
      losses.add(WEEK, Curves.loss(curves, WEEK * Curves.KNOTS, actual), rate);
      updateBlendWeights();
    }
    float rate = SHIFT_RATE * stride / (float) Math.sqrt(horizon);
    for (int knot = 0; knot < Curves.KNOTS; knot++) {
      float quantile = curves[FINISHED + knot];
      if (actual != quantile) {
        float coverageError = (actual > quantile ? 1 : 0) - (1 - Curves.level(knot));
        shifts[knot] =
            Math.max(
                -LARGEST_SHIFT,
                Math.min(LARGEST_SHIFT, shifts[knot] + rate * GAINS[knot] * coverageError));
      }
    }
    outcomes.accept(
        new Outcome(
            Curves.loss(curves, FINISHED, actual),
            naiveLoss,
            losses.get(NAIVE),
            actual <= curves[FINISHED + Curves.P95]));
  }

  private void updateBlendWeights() {
    if (losses.count(NETWORK) > 0) {
      float best = Math.min(losses.get(NETWORK), Math.min(losses.get(NAIVE), losses.get(WEEK)));
      float naive = BASELINE_PRIOR_WEIGHT * expertWeight(NAIVE, best);
      float week = BASELINE_PRIOR_WEIGHT * expertWeight(WEEK, best);
      float total = expertWeight(NETWORK, best) + naive + week;
      naiveShare = naive / total;
      weekShare = week / total;
    }
  }

  private float expertWeight(int candidate, float best) {
    float excess = (losses.get(candidate) - best) / (best + Float.MIN_NORMAL);
    // Forecasts that overlap err together, so the evidence is counted in whole horizons.
    float evidence = losses.count(NETWORK) * stride / horizon;
    return FastExp.of(
        -Math.min(
            20, SOFTMAX_GAIN * evidence / (evidence + EVIDENCE_PRIOR) * Math.min(excess, 10)));
  }

  Prediction predict(Reading reading, Standing standing, Candidates candidates) {
    float floor = standing.beenNegative() ? Float.NEGATIVE_INFINITY : 0;
    float[] network = candidates.network();
    float[] naive = new float[Curves.KNOTS];
    float[] blend = new float[Curves.KNOTS];
    for (int knot = 0; knot < Curves.KNOTS; knot++) {
      float own = Math.max(floor, network[knot]);
      naive[knot] = Math.max(floor, candidates.naive()[knot]);
      blend[knot] =
          own
              + weekShare * (candidates.week()[knot] - own)
              + (Float.isNaN(naive[knot]) ? 0 : naiveShare * (naive[knot] - own));
    }
    float[] curve = new float[Curves.KNOTS];
    if (standing.constant()) {
      Arrays.fill(curve, (float) reading.value());
      return new Prediction(horizon, curve, naive);
    }
    for (int knot = 0; knot < Curves.KNOTS; knot++) {
      curve[knot] = Math.max(floor, Curves.near(blend, knot, shifts[knot]));
    }
    FloatSort.sortCurve(curve);
    long due = reading.step() + horizon;
    if (pending.isEmpty() || due - pending.lastDue() >= stride) {
      float[] entry = new float[ENTRY];
      for (int knot = 0; knot < Curves.KNOTS; knot++) {
        entry[NETWORK * Curves.KNOTS + knot] = Math.max(floor, network[knot]);
        entry[NAIVE * Curves.KNOTS + knot] = naive[knot];
        entry[WEEK * Curves.KNOTS + knot] = candidates.week()[knot];
        entry[FINISHED + knot] = curve[knot];
      }
      pending.add(due, entry);
    }
    return new Prediction(horizon, curve, naive);
  }

  void write(DataOutput out, boolean withoutDistant) throws IOException {
    out.writeInt(horizon);
    if (!(withoutDistant && isDistant())) {
      pending.write(out);
    }
    losses.write(out);
    Floats.write(out, shifts);
  }

  static PendingForecasts readDistant(DataInput in) throws IOException {
    return PendingForecasts.read(in, ENTRY, MAX_PENDING);
  }

  static HorizonCalibrator read(DataInput in, boolean withoutDistant) throws IOException {
    HorizonCalibrator track = new HorizonCalibrator(in.readInt());
    if (!(withoutDistant && track.isDistant())) {
      track.pending = PendingForecasts.read(in, ENTRY, track.mostPending());
    }
    track.losses = RunningMeans.read(in);
    track.shifts = Floats.read(in);
    track.updateBlendWeights();
    return track;
  }
}
