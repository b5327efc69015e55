package dev.tidemark.cli.backtest.replay;

import dev.tidemark.models.capacity.UnitSpec;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/** Kubernetes' HorizontalPodAutoscaler, replayed on a demand trace. */
final class HpaReplay {
  private static final double USUAL_TARGET = 0.7;
  private static final double TOLERANCE = 0.1;

  /** Stabilisation windows. The first is Kubernetes' default. */
  private static final List<Duration> WINDOWS =
      Stream.of(5, 30, 120, 480, 1440).map(Duration::ofMinutes).toList();

  private static final int BISECTIONS = 8;

  private HpaReplay() {}

  static ScalingOutcome usual(DemandTrace trace) {
    return outcome(trace, USUAL_TARGET, WINDOWS.get(0));
  }

  /**
   * The target and window that cover so many steps with the fewest units.
   *
   * @param pinned the outcome of an HPA whose minimum is the peak
   */
  static ScalingOutcome tuned(DemandTrace trace, ScalingOutcome pinned, long covered) {
    ScalingOutcome best = pinned;
    for (Duration window : WINDOWS) {
      double low = 0;
      double high = 1;
      for (int round = 0; round < BISECTIONS; round++) {
        double target = (low + high) / 2;
        ScalingOutcome outcome = outcome(trace, target, window);
        if (outcome.covered() >= covered) {
          low = target;
          best = outcome.unitHours() < best.unitHours() ? outcome : best;
        } else {
          high = target;
        }
      }
    }
    return best;
  }

  private static ScalingOutcome outcome(DemandTrace trace, double target, Duration window) {
    long steps = window.toMillis() / trace.length();
    int[] advice = new int[trace.size()];
    // The steps within the window whose advice no later one reaches, oldest first.
    Deque<Integer> highest = new ArrayDeque<>();
    return trace.follow(
        (step, previous) -> {
          double asked = trace.use(step, previous) / target;
          advice[step] =
              Double.isNaN(asked) || Math.abs(asked - previous) <= TOLERANCE * previous
                  ? previous
                  : UnitSpec.covering(asked);
          while (!highest.isEmpty() && advice[highest.getLast()] <= advice[step]) {
            highest.removeLast();
          }
          highest.addLast(step);
          if (highest.getFirst() < step - steps) {
            highest.removeFirst();
          }
          return Math.max(advice[step], Math.min(advice[highest.getFirst()], previous));
        });
  }
}
