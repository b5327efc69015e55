package dev.tidemark.models.features;

import dev.tidemark.models.numeric.Curves;
import java.util.AbstractList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntSupplier;

/** A feature group: network inputs and baseline forecasts under a name that an operator knows. */
public enum Driver {
  LATEST("latest value"),
  RECENT("last two hours"),
  DAY("last day"),
  WEEK("last week's range"),
  YESTERDAY("same time yesterday"),
  LAST_WEEK("same time last week"),
  DAILY("usual level at this time"),
  HOURLY("same minute of past hours"),
  VOLATILITY("recent volatility"),
  CLOCK("time of day"),
  WEEKEND("weekend"),
  /** The horizon, the step's length and the series' age, which explain nothing to an operator. */
  OTHER("other"),
  ANALOGS("similar past moments"),
  WEEKS("same time in past weeks"),
  TREND("trend"),
  MONTH("day of the month"),
  YEAR("same time last year");

  /** Of each point anchor, and then of each curve. */
  public static final List<Driver> OF_ANCHORS =
      view(() -> Anchors.POINTS + Anchors.CURVES, i -> Anchors.group(i));

  /** In the order of the shipped inputs. */
  public static final List<Driver> OF_SERIES_INPUTS =
      view(() -> Features.SERIES_INPUTS, i -> FeatureSet.SHIPPED.seriesGroup(i));

  public static final List<Driver> OF_HORIZON_INPUTS =
      view(() -> Outlook.INPUTS, i -> FeatureSet.SHIPPED.horizonGroup(i));

  private final String label;

  Driver(String label) {
    this.label = label;
  }

  public String label() {
    return label;
  }

  /** The value that stands for the group, in the series' unit; NaN if none does. */
  public float value(float last, Outlook outlook) {
    float[] anchors = outlook.anchors();
    int recent = Outlook.curveStart(Anchors.RECENT);
    float distance =
        switch (this) {
          case LATEST -> 0;
          case RECENT -> anchors[recent + Curves.P50];
          case DAY -> anchors[Outlook.curveStart(Anchors.DAY) + Curves.P50];
          case YESTERDAY -> anchors[Anchors.YESTERDAY];
          case LAST_WEEK -> anchors[Anchors.LAST_WEEK];
          case HOURLY -> anchors[Anchors.HOURLY_REPEAT];
          case DAILY -> anchors[Anchors.MEDIAN];
          case ANALOGS -> anchors[Outlook.curveStart(Anchors.ANALOGS) + Curves.P50];
          case WEEKS -> anchors[Anchors.EARLIER_WEEKS];
          default -> Float.NaN;
        };
    return last + outlook.scale() * distance;
  }

  /** The tables name these groups, so they can't be read while this class is being initialised. */
  private static List<Driver> view(IntSupplier size, IntFunction<Driver> group) {
    return new AbstractList<>() {
      @Override
      public Driver get(int index) {
        return group.apply(index);
      }

      @Override
      public int size() {
        return size.getAsInt();
      }
    };
  }
}
