package dev.tidemark.cli.backtest.replay;

import dev.tidemark.models.capacity.UnitSpec;
import java.util.Locale;

/**
 * The scaling baselines of a backtest, and Tidemark beside them. All but what really ran keep to
 * its limits, and wait out its lead time.
 */
public enum ScalingBaseline {
  TIDEMARK("Tidemark"),
  STATIC_PEAK("static peak"),
  HPA("HPA at 70%"),
  TUNED_HPA("HPA, tuned with hindsight"),
  YESTERDAY("same time yesterday"),
  FORESIGHT("perfect foresight"),
  ACTUAL("what really ran");

  private static final double YESTERDAY_HEADROOM = 1.1;

  private final String title;

  ScalingBaseline(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public ScalingOutcome outcome(DemandTrace trace) {
    if (trace.whyNotScaled().isPresent()) {
      return trace.actual();
    }
    int lead = trace.policy().lead();
    return switch (this) {
      case TIDEMARK -> trace.judge(trace.decided());
      case STATIC_PEAK -> {
        int units = UnitSpec.covering(trace.judgedPeak());
        yield trace.follow((step, previous) -> units);
      }
      case HPA -> HpaReplay.usual(trace);
      case TUNED_HPA ->
          HpaReplay.tuned(
              trace,
              STATIC_PEAK.outcome(trace),
              Math.min(trace.stepsWithinSla(), TIDEMARK.outcome(trace).covered()));
      case YESTERDAY -> trace.follow((step, previous) -> yesterday(trace, step, previous));
      case FORESIGHT ->
          trace.follow((step, previous) -> UnitSpec.covering(trace.peak(step + 1, step + lead)));
      case ACTUAL -> trace.actual();
    };
  }

  private static int yesterday(DemandTrace trace, int step, int previous) {
    int dayAgo = step - trace.stepsPerDay();
    return Double.isNaN(trace.load(step))
        ? previous
        : trace
            .policy()
            .unitsFor(
                YESTERDAY_HEADROOM
                    * Math.max(
                        trace.load(step),
                        trace.peak(dayAgo, Math.min(step, dayAgo + trace.policy().lead()))));
  }
}
