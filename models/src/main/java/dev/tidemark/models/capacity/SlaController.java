package dev.tidemark.models.capacity;

import dev.tidemark.models.forecast.calibration.Forecast;
import dev.tidemark.models.forecast.calibration.HorizonForecast;
import dev.tidemark.models.numeric.EwmaArray;
import dev.tidemark.models.numeric.QuantileGrid;
import dev.tidemark.models.series.Reading;
import dev.tidemark.models.storage.Codecs;
import dev.tidemark.models.storage.StateVersion;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * An integral controller on the forecast quantile that a pool provides for, so that its SLA is just
 * met.
 */
final class SlaController {
  private static final double FEEDBACK_RATE = 0.01;

  /**
   * A miss of a stricter SLA than this moves the level further, since there are fewer to learn
   * from.
   */
  private static final double USUAL_MISSES = 0.02;

  private static final double MIN_OFFSET = -1.5;
  private static final double MAX_OFFSET = 2;

  /**
   * How far the level falls as the band widens. Misses are cheapest to prevent where it is narrow.
   */
  private static final double WIDTH_GAIN = 0.25;

  private static final double HALF_LIFE = Duration.ofDays(2).toMillis();

  /** Demand this many standard deviations above its mean is a surge. */
  private static final double SURGE_DEVIATIONS = 3;

  private static final double WARM_UP_MARGIN = 1.5;
  private static final double MAX_MARGIN = 0.2;
  private static final int LEVEL = 0;
  private static final int VARIANCE = 1;
  private static final int MARGIN = 2;

  /**
   * By resource: the usual demand, its variance, and the plan's relative margin over the median.
   */
  private final Map<String, EwmaArray> levels = new TreeMap<>();

  /** How far the level is moved from the SLA's, on the probit axis. */
  private double probitOffset;

  /**
   * Whether warm-up cut the last plan. A higher level couldn't have helped it, so its outcome would
   * only wind the level up.
   */
  private boolean capped;

  /** By resource: the usual logarithm of the band's width. */
  private final Map<String, EwmaArray> widths = new TreeMap<>();

  /** Raises the quantile after a missed step, and lowers it after a covered one. */
  void recordOutcome(boolean missed, double sla) {
    if (capped) {
      capped = false;
      return;
    }
    double rate = FEEDBACK_RATE * Math.sqrt(Math.max(1, USUAL_MISSES / (1 - sla)));
    probitOffset =
        Math.max(
            MIN_OFFSET, Math.min(MAX_OFFSET, probitOffset + rate * ((missed ? 1 : 0) - (1 - sla))));
  }

  /**
   * The highest demand to be ready for in any step of the lead.
   *
   * <p>Only the last of those steps can still get new units. For the others a decision can merely
   * keep what is there, so they are covered to a higher level, but never beyond that.
   */
  ResourceRequirement need(
      Constraint constraint, double overhead, ScalingPolicy policy, DecisionHistory history) {
    Forecast forecast = constraint.forecast();
    Reading reading = forecast.reading();
    int lead = policy.lead();
    List<HorizonForecast> within =
        forecast.horizons().stream().filter(prediction -> prediction.horizon() <= lead).toList();
    // An announced level and its band are not the pool's usual ones, and aren't learned as such.
    boolean announced = reading.isAnnouncedWithin(lead);
    double probit =
        QuantileGrid.probit(policy.sla())
            + probitOffset
            + (announced ? 0 : widthAdjustment(forecast, within.get(within.size() - 1)));
    ResourceRequirement need =
        new ResourceRequirement(
            constraint,
            Math.max(0, reading.value()),
            reading.value(),
            reading.time(),
            false,
            overhead);
    for (HorizonForecast prediction : within) {
      int slack = lead - prediction.horizon();
      double kept =
          history.serving(reading.time() - slack * reading.length())
              * constraint.supply()
              / policy.headroom();
      double quantile = forecast.quantile(prediction, probit + (double) slack / lead);
      double cap = warmUpCap(forecast, prediction);
      capped |= slack == 0 && quantile > cap;
      double peak = Math.min(kept, Math.min(quantile, cap));
      if (peak > need.peak()) {
        need =
            new ResourceRequirement(
                constraint,
                peak,
                forecast.quantile(prediction, 0),
                reading.time() + prediction.horizon() * reading.length(),
                peak == kept,
                overhead);
      }
    }
    double scaled = announced ? 0 : scaledToLevel(forecast, within.get(within.size() - 1), probit);
    return scaled > need.peak()
        ? new ResourceRequirement(
            constraint,
            scaled,
            forecast.quantile(within.get(within.size() - 1), 0),
            reading.time() + lead * reading.length(),
            false,
            overhead)
        : need;
  }

  /**
   * Far above its usual level, a pool's noise has grown with it before the forecast's band has.
   * There it gets the usual relative margin over its present demand; elsewhere this is 0.
   */
  private double scaledToLevel(Forecast forecast, HorizonForecast last, double probit) {
    Reading reading = forecast.reading();
    EwmaArray usual =
        levels.computeIfAbsent(reading.series().resource(), unused -> new EwmaArray(3));
    double deviation = Math.sqrt(usual.get(VARIANCE));
    boolean surging =
        usual.count(LEVEL) * reading.length() > HALF_LIFE / 4
            && reading.value() > usual.get(LEVEL) + SURGE_DEVIATIONS * deviation;
    float rate = EwmaArray.rate(HALF_LIFE / reading.length());
    usual.add(LEVEL, (float) reading.value(), rate);
    double median = forecast.quantile(last, 0);
    if (!surging) {
      usual.add(
          VARIANCE,
          (float) Math.pow(Math.min(1e18, Math.abs(reading.value() - usual.get(LEVEL))), 2),
          rate);
      usual.add(
          MARGIN,
          median > 0
              ? (float) Math.min(MAX_MARGIN, forecast.quantile(last, probit) / median - 1)
              : Float.NaN,
          rate);
    }
    return surging ? reading.value() * (1 + usual.getOr(MARGIN, 0)) : 0;
  }

  /**
   * A young series' upper quantiles are its few highest values, so one spike would hold for the
   * whole warm-up.
   */
  private static double warmUpCap(Forecast forecast, HorizonForecast prediction) {
    return forecast.flags().warmingUp()
        ? WARM_UP_MARGIN * Math.max(forecast.reading().value(), forecast.quantile(prediction, 0))
        : Double.POSITIVE_INFINITY;
  }

  private double widthAdjustment(Forecast forecast, HorizonForecast last) {
    float width = last.curve()[QuantileGrid.P98] - last.curve()[QuantileGrid.P50];
    if (width <= 0) {
      return 0;
    }
    EwmaArray usual =
        widths.computeIfAbsent(forecast.reading().series().resource(), unused -> new EwmaArray(1));
    float logarithm = (float) Math.log(width);
    usual.add(0, logarithm, EwmaArray.rate(HALF_LIFE / forecast.reading().length()));
    return Math.max(-1, Math.min(1, WIDTH_GAIN * (usual.get(0) - logarithm)));
  }

  void write(DataOutput out) throws IOException {
    out.writeDouble(probitOffset);
    Codecs.writeMap(out, widths, EwmaArray::write);
    Codecs.writeMap(out, levels, EwmaArray::write);
    out.writeBoolean(capped);
  }

  static SlaController read(DataInput in) throws IOException {
    SlaController controller = new SlaController();
    controller.probitOffset = in.readDouble();
    controller.widths.putAll(Codecs.readMap(in, EwmaArray::read));
    if (StateVersion.of(in) >= 2) {
      controller.levels.putAll(Codecs.readMap(in, EwmaArray::read));
      controller.capped = in.readBoolean();
    }
    return controller;
  }
}
