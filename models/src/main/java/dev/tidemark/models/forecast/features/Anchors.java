package dev.tidemark.models.forecast.features;

import dev.tidemark.models.numeric.QuantileGrid;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Baseline forecasts of one future step, which are the experts of the network's mixture. The
 * network outputs mixture weights and not a value, so it works from the first day. A baseline that
 * has too little history is NaN.
 */
public final class Anchors {
  private static final InputTable<HorizonView> POINT_TABLE = PointAnchors::write;
  private static final Input[] POINT_INPUTS =
      POINT_TABLE.inputs(HorizonView.ofOneValue()).toArray(Input[]::new);

  private static final List<String> CURVE_NAMES =
      List.of(
          "naive",
          "week",
          "day",
          "recent",
          "time-of-day",
          "analogs",
          "long-analogs",
          "similar-hours");
  private static final List<FeatureGroup> CURVE_GROUPS =
      List.of(
          FeatureGroup.LATEST,
          FeatureGroup.WEEK,
          FeatureGroup.DAY,
          FeatureGroup.RECENT,
          FeatureGroup.DAILY,
          FeatureGroup.ANALOGS,
          FeatureGroup.ANALOGS,
          FeatureGroup.DAILY);

  /** How many baselines are single values. */
  public static final int POINTS = POINT_INPUTS.length;

  /** How many baselines are whole curves. */
  public static final int CURVES = CURVE_NAMES.size();

  /** The curve of the last value plus the past week's changes. */
  public static final int NAIVE = 0;

  /** The curve of the past week's values. */
  public static final int WEEK = 1;

  static final int DAY = 2;
  static final int RECENT = 3;
  static final int TIME_OF_DAY = 4;
  static final int ANALOGS = 5;
  static final int LONG_ANALOGS = 6;
  static final int SIMILAR_HOURS = 7;

  // The points that stand for their groups in rules.
  static final int YESTERDAY = pointNamed("yesterday");
  static final int LAST_WEEK = pointNamed("last-week");
  static final int MEDIAN = pointNamed("median");
  static final int HOURLY_REPEAT = pointNamed("hourly-repeat");
  static final int EARLIER_WEEKS = pointNamed("earlier-weeks");

  static final int DRIFT = pointNamed("drift");
  static final int LAST_BY_SIMILAR_DAYS = pointNamed("last-by-similar-days");

  private Anchors() {}

  /** Of a point or, counting on from the points, of a curve. */
  static String name(int anchor) {
    return anchor < POINTS
        ? POINT_INPUTS[anchor].name()
        : CURVE_NAMES.get(anchor - POINTS) + "-curve";
  }

  private static int pointNamed(String name) {
    return IntStream.range(0, POINTS)
        .filter(point -> name(point).equals(name))
        .findFirst()
        .orElseThrow();
  }

  public static FeatureGroup group(int anchor) {
    return anchor < POINTS ? POINT_INPUTS[anchor].group() : CURVE_GROUPS.get(anchor - POINTS);
  }

  /** A name for each value of {@link HorizonFeatures#anchors}. */
  static List<String> valueNames() {
    return Stream.concat(
            Stream.of(POINT_INPUTS).map(Input::name),
            CURVE_NAMES.stream()
                .flatMap(
                    curve ->
                        IntStream.range(0, QuantileGrid.KNOTS)
                            .mapToObj(knot -> curve + "-" + QuantileGrid.level(knot))))
        .toList();
  }
}
