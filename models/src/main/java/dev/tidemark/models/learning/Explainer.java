package dev.tidemark.models.learning;

import dev.tidemark.models.features.Anchors;
import dev.tidemark.models.features.Driver;
import dev.tidemark.models.features.FeatureSet;
import dev.tidemark.models.features.Features;
import dev.tidemark.models.features.Outlook;
import dev.tidemark.models.network.Pass;
import dev.tidemark.models.network.Slopes;
import dev.tidemark.models.numeric.Curves;
import dev.tidemark.models.rules.Explanation;
import dev.tidemark.models.rules.Factor;
import dev.tidemark.models.rules.Vocabulary;
import dev.tidemark.models.series.Hashes;
import dev.tidemark.models.series.Reading;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Feature attribution for a forecast, by gradient times input. */
public final class Explainer {
  /** The thesis explains its forecasts for this far ahead. */
  private static final long HORIZON = Duration.ofMinutes(30).toMillis();

  private static final int EXPLAINED_PER_STEP = 8;

  /** A series that seldom uses this share of its capacity is measured against its own range. */
  private static final double TINY = 0.25;

  /** In ranks for each share of the week's range. */
  private static final double STEEPEST = 5;

  private Explainer() {}

  /** Every pool's forecast, since a decision follows; of the entities, a few at each step. */
  public static boolean isChosen(Observation observation, int cohortSize) {
    Reading reading = observation.reading();
    return switch (reading.series().kind()) {
      case POOL -> true;
      case ENTITY ->
          cohortSize > 0
              && Math.floorMod(
                      Hashes.mix(reading.step(), reading.series().name().hashCode()), cohortSize)
                  < EXPLAINED_PER_STEP;
      default -> false;
    };
  }

  /** An explanation for each sample of a pass, which for most is none. */
  static Explanation[] explain(
      List<Observation> batch, Pass pass, int cohortSize, FeatureSet inputs) {
    int[] chosen =
        IntStream.range(0, batch.size()).filter(i -> isChosen(batch.get(i), cohortSize)).toArray();
    int[] indexes = Arrays.stream(chosen).map(i -> horizonIndex(batch.get(i))).toArray();
    List<Slopes> slopes = pass.slopes(chosen, indexes);
    Explanation[] explanations = new Explanation[batch.size()];
    Arrays.fill(explanations, Explanation.NONE);
    for (int i = 0; i < chosen.length; i++) {
      explanations[chosen[i]] = explain(batch.get(chosen[i]), indexes[i], slopes.get(i), inputs);
    }
    return explanations;
  }

  /** Which of the horizons is explained. */
  public static int horizonIndex(Observation observation) {
    List<Outlook> outlooks = observation.features().outlooks();
    return IntStream.range(0, outlooks.size())
        .boxed()
        .min(
            Comparator.comparingLong(
                index ->
                    Math.abs(
                        outlooks.get(index).horizon() * observation.reading().length() - HORIZON)))
        .orElseThrow();
  }

  /**
   * A group's influence is its anchors' share in the median, plus how far its inputs moved the
   * median: the size of the sum of gradient times input.
   */
  private static Explanation explain(
      Observation observation, int horizonIndex, Slopes slopes, FeatureSet inputs) {
    Features features = observation.features();
    Outlook outlook = features.outlooks().get(horizonIndex);
    float[] influence = new float[Driver.values().length];
    addUp(
        influence,
        features.inputs().length,
        inputs::seriesGroup,
        i -> slopes.seriesInputs()[i] * features.inputs()[i]);
    addUp(
        influence,
        outlook.inputs().length,
        inputs::horizonGroup,
        i -> slopes.horizonInputs()[i] * outlook.inputs()[i]);
    for (int driver = 0; driver < influence.length; driver++) {
      influence[driver] = Math.abs(influence[driver]);
    }
    addUp(influence, slopes.anchors().length, Anchors::group, i -> slopes.anchors()[i]);
    Set<Driver> named = EnumSet.complementOf(EnumSet.of(Driver.OTHER));
    double total = named.stream().mapToDouble(driver -> influence[index(driver)]).sum();
    DoubleUnaryOperator level = scale(observation, outlook);
    List<Factor> factors = new ArrayList<>();
    for (Driver driver : named) {
      factors.add(
          new Factor(
              driver.label(),
              Vocabulary.AMOUNT,
              (float) (influence[index(driver)] / total),
              (float) level.applyAsDouble(driver.value(features.last(), outlook))));
    }
    return new Explanation(
        factors, (float) level.applyAsDouble(features.last() + outlook.scale() * slopes.median()));
  }

  private static void addUp(
      float[] sums, int count, IntFunction<Driver> group, IntToDoubleFunction term) {
    for (int i = 0; i < count; i++) {
      sums[index(group.apply(i))] += (float) term.applyAsDouble(i);
    }
  }

  @SuppressWarnings("EnumOrdinal") // An index into a local array, never stored.
  private static int index(Driver driver) {
    return driver.ordinal();
  }

  /** From the series' unit to utilization: of its capacity, or within its own last week. */
  private static DoubleUnaryOperator scale(Observation observation, Outlook outlook) {
    float last = observation.features().last();
    float[] week = outlook.unscale(last, outlook.anchors(), Outlook.curveStart(Anchors.WEEK));
    double capacity = observation.reading().traits().capacity();
    if (Math.max(week[Curves.P98], last) >= TINY * capacity) {
      return value -> Math.max(0, Math.min(1, value / capacity));
    }
    return value -> rank(week, value);
  }

  /**
   * About the share of the week that lay under a value, which gives every term some of a skewed
   * series. It rises only so steeply, or the noise on an idle floor would span all the terms.
   */
  private static double rank(float[] week, double value) {
    double range = week[Curves.P98] - week[Curves.P02];
    double rank = 0;
    double risen = 0;
    for (int knot = 0; knot < Curves.P98; knot++) {
      double width = week[knot + 1] - week[knot];
      if (width > 0) {
        double rise =
            Math.min(Curves.level(knot + 1) - Curves.level(knot), STEEPEST * width / range);
        risen += rise;
        rank += rise * Math.max(0, Math.min(1, (value - week[knot]) / width));
      }
    }
    // What the steep stretches didn't get is spread evenly over the range.
    return range > 0
        ? rank + (1 - risen) * Math.max(0, Math.min(1, (value - week[Curves.P02]) / range))
        : Double.NaN;
  }
}
