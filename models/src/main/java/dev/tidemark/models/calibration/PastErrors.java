package dev.tidemark.models.calibration;

import dev.tidemark.models.learning.Candidates;
import dev.tidemark.models.learning.Draft;
import dev.tidemark.models.numeric.Curves;
import dev.tidemark.models.series.Reading;
import dev.tidemark.models.storage.Floats;
import dev.tidemark.models.storage.Lists;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Residual quantiles: prediction intervals for a point forecast, from its own past errors. */
public final class PastErrors implements Finisher {
  private static final int ERRORS = 288;
  private static final int WAITING = 24;

  /** A waiting forecast holds its value, then its curve, then the naive one. */
  private static final int NAIVE = 1 + Curves.KNOTS;

  private static final int ENTRY = NAIVE + Curves.KNOTS;

  private final Map<String, Horizon> horizons = new TreeMap<>();

  private static final class Horizon {
    PendingForecasts waiting = new PendingForecasts(ENTRY, 0);

    /** Oldest first. */
    float[] errors = {};

    void settle(Reading reading, Consumer<Outcome> outcomes) {
      while (!waiting.isEmpty() && waiting.firstDue() <= reading.step()) {
        boolean onTime = waiting.firstDue() == reading.step();
        float[] entry = waiting.removeFirst();
        float actual = (float) reading.value();
        if (onTime && reading.isLearnable()) {
          errors = Arrays.copyOfRange(errors, errors.length < ERRORS ? 0 : 1, errors.length + 1);
          errors[errors.length - 1] = actual - entry[0];
          outcomes.accept(
              new Outcome(
                  Curves.loss(entry, 1, actual),
                  Curves.loss(entry, NAIVE, actual),
                  1,
                  actual <= entry[1 + Curves.P95]));
        }
      }
    }
  }

  @Override
  public Forecast finish(Draft draft, Consumer<Outcome> outcomes) {
    List<Prediction> predictions = new ArrayList<>();
    float floor = draft.standing().beenNegative() ? Float.NEGATIVE_INFINITY : 0;
    for (Candidates candidates : draft.horizons()) {
      Horizon own =
          horizons.computeIfAbsent(String.valueOf(candidates.horizon()), unused -> new Horizon());
      own.settle(draft.reading(), outcomes);
      float[] curve =
          own.errors.length == 0
              ? new float[Curves.KNOTS]
              : Curves.of(own.errors.clone(), own.errors.length);
      float[] naive = new float[Curves.KNOTS];
      float[] entry = new float[ENTRY];
      entry[0] = candidates.network()[Curves.P50];
      for (int knot = 0; knot < curve.length; knot++) {
        curve[knot] = Math.max(floor, entry[0] + curve[knot]);
        naive[knot] = Math.max(floor, candidates.naive()[knot]);
        entry[1 + knot] = curve[knot];
        entry[NAIVE + knot] = naive[knot];
      }
      long due = draft.reading().step() + candidates.horizon();
      if (own.waiting.isEmpty()
          || (due - own.waiting.lastDue()) * WAITING >= candidates.horizon()) {
        own.waiting.add(due, entry);
      }
      predictions.add(new Prediction(candidates.horizon(), curve, naive));
    }
    return new Forecast(
        draft.reading(), draft.context(), draft.standing(), predictions, draft.explanation());
  }

  public void write(DataOutput out) throws IOException {
    Lists.writeMap(
        out,
        horizons,
        (own, to) -> {
          own.waiting.write(to);
          Floats.write(to, own.errors);
        });
  }

  public static PastErrors read(DataInput in) throws IOException {
    PastErrors errors = new PastErrors();
    errors.horizons.putAll(
        Lists.readMap(
            in,
            from -> {
              Horizon own = new Horizon();
              own.waiting = PendingForecasts.read(from, ENTRY, 0);
              own.errors = Floats.read(from);
              return own;
            }));
    return errors;
  }
}
