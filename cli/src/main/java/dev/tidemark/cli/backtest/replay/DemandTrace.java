package dev.tidemark.cli.backtest.replay;

import dev.tidemark.models.capacity.Decision;
import dev.tidemark.models.capacity.Footprint;
import dev.tidemark.models.capacity.ScalingPolicy;
import dev.tidemark.models.capacity.UnitSpec;
import dev.tidemark.models.series.Owner;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntBinaryOperator;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A demand trace: one pool's demand and decisions at every step, on which scaling rules are
 * backtested.
 */
public final class DemandTrace {
  /** A single pod is an outage at every eviction. */
  private static final int SENSIBLE_PODS = 2;

  /** These kinds are taken to scale even if they never did. */
  private static final Set<String> STATELESS = Set.of("Deployment", "ReplicaSet", "Rollout");

  private final ScalingPolicy policy;
  private final long length;
  private final long start;
  private final List<Step> steps = new ArrayList<>();
  private int firstJudged = -1;
  private UnitSpec unit;
  private @Nullable Owner owner;

  /** Its load is NaN in a gap. */
  private record Step(
      double load,
      int decided,
      boolean saturated,
      float running,
      float serving,
      float overhead,
      double price) {
    /** What the pool's members don't use by existing, in units. */
    double work() {
      return overhead > 0 && serving > 0 ? Math.max(0, load - overhead * serving) : load;
    }

    /** The units that carry the work, and their own overhead. */
    double need() {
      return serving > 0 ? work() / (1 - overhead) : load;
    }
  }

  /** Begins with the step that starts at this time. */
  public DemandTrace(ScalingPolicy policy, long length, long start) {
    this.policy = policy;
    this.length = length;
    this.start = start;
    unit = policy.unit();
  }

  /** Takes the next decision. Through steps without one, the last stands. */
  public void add(Decision decision) {
    int step = (int) ((decision.time() - start) / length);
    while (steps.size() < step) {
      steps.add(
          new Step(
              Double.NaN,
              steps.isEmpty() ? 0 : steps.get(steps.size() - 1).decided,
              false,
              Float.NaN,
              Float.NaN,
              0,
              Double.NaN));
    }
    unit = policy.unitOf(decision);
    owner = decision.owner();
    Footprint had = decision.footprint();
    steps.subList(step, steps.size()).clear();
    steps.add(
        new Step(
            decision.load(),
            decision.units(),
            decision.saturated(),
            (float) had.running(),
            (float) had.serving(),
            (float) had.overhead(),
            unit.price()));
    if (firstJudged < 0
        && (decision.status().isSure() || decision.status() == Decision.Status.SATURATED)) {
      firstJudged = step + policy.lead();
    }
  }

  public ScalingPolicy policy() {
    return policy;
  }

  int size() {
    return steps.size();
  }

  int stepsPerDay() {
    return (int) Math.max(1, Duration.ofDays(1).toMillis() / length);
  }

  long length() {
    return length;
  }

  /** The units that the demand needs; NaN in a gap and outside the trace. */
  double load(int step) {
    return step >= 0 && step < size() ? steps.get(step).need() : Double.NaN;
  }

  /** What so many units would have used together, in units. */
  double use(int step, int units) {
    return load(step) + steps.get(step).overhead * (units - load(step));
  }

  /** The highest known load from one step to another, both included; 0 if there is none. */
  double peak(int from, int to) {
    double peak = 0;
    for (int step = from; step <= to; step++) {
      peak = load(step) > peak ? load(step) : peak;
    }
    return peak;
  }

  /** The highest load that plans are judged on. */
  double judgedPeak() {
    return peak(firstJudged, size());
  }

  private Stream<Step> judged() {
    return steps.stream()
        .skip(firstJudged < 0 ? size() : firstJudged)
        .filter(step -> !Double.isNaN(step.load));
  }

  /** The steps that a plan must cover to meet the SLA. None is known to cover a saturated one. */
  long stepsWithinSla() {
    return (long) Math.ceil(policy.sla() * judged().filter(step -> !step.saturated).count() - 1e-9);
  }

  /** Why a workload is credited with no change, if it isn't. */
  public Optional<String> whyNotScaled() {
    if (owner != null
        && !STATELESS.contains(owner.kind())
        && !onMostDays(DemandTrace::changesSize)) {
      return Optional.of("it may hold state, and wasn't seen to scale");
    }
    // Obeying would keep pods through those hours, which have no demand to judge by.
    if (owner != null
        && policy.limits().min() > 0
        && onMostDays(
            day ->
                day.stream().filter(step -> Double.isNaN(step.load)).count() > day.size() / 12)) {
      return Optional.of("it is empty for hours on most days; try capacity.min=0");
    }
    return Optional.empty();
  }

  /** At least two, so that one outage or one resize doesn't decide. */
  private boolean onMostDays(Predicate<List<Step>> test) {
    int days = size() / stepsPerDay();
    long matching =
        IntStream.range(0, days)
            .mapToObj(day -> steps.subList(day * stepsPerDay(), (day + 1) * stepsPerDay()))
            .filter(test)
            .count();
    return matching >= 2 && 2 * matching > days;
  }

  private static boolean changesSize(List<Step> day) {
    return sizeThatRan(day, 0.02) != sizeThatRan(day, 0.98);
  }

  /** The fewest units that a plan is credited with. */
  private int minimum() {
    int least = policy.limits().min();
    return owner == null || least == 0 || least >= SENSIBLE_PODS
        ? least
        : Math.min(
            policy.limits().max(),
            Math.max(least, Math.min(SENSIBLE_PODS, sizeThatRan(steps, 0.5))));
  }

  private static int sizeThatRan(List<Step> steps, double level) {
    int[] sizes =
        steps.stream()
            .filter(step -> !Float.isNaN(step.running))
            .mapToInt(step -> Math.round(step.running))
            .sorted()
            .toArray();
    return sizes.length == 0 ? 0 : sizes[(int) (level * sizes.length)];
  }

  /**
   * The decisions of a pool that obeys. The members that it would have done without take their
   * overhead with them.
   */
  int[] decided() {
    int minimum = minimum();
    return steps.stream()
        .mapToInt(
            step ->
                step.overhead > 0 && step.serving > step.decided
                    ? (int)
                        Math.max(
                            minimum,
                            Math.round(
                                step.decided
                                    - (step.serving - step.decided)
                                        * step.overhead
                                        / (1 - step.overhead)))
                    : Math.max(minimum, step.decided))
        .toArray();
  }

  /**
   * How a plan fares on the steps with data after the warm-up. A unit is paid for from the step
   * after its order and serves after the lead time; one that is released is gone at once.
   *
   * @param plan the units decided on at each step
   */
  ScalingOutcome judge(int[] plan) {
    return outcome(
        step -> plan[step - 1],
        step -> {
          int serving = plan[step - 1];
          for (int ordered = step - policy.lead(); ordered < step; ordered++) {
            serving = Math.min(serving, plan[ordered]);
          }
          return serving;
        },
        step -> plan[step] != plan[step - 1]);
  }

  /**
   * How a rule fares within the pool's limits. It is given a step and the units before, and says
   * what it wants.
   */
  ScalingOutcome follow(IntBinaryOperator rule) {
    int[] plan = new int[size()];
    int minimum = minimum();
    int previous = steps.get(0).decided;
    for (int step = 0; step < plan.length; step++) {
      plan[step] =
          policy.limits().apply(Math.max(minimum, rule.applyAsInt(step, previous)), previous);
      previous = plan[step];
    }
    return judge(plan);
  }

  /**
   * How the pool really fared on the same steps. It has no steps if that isn't known. Every member
   * counts as serving, since a new one may be before that shows.
   */
  ScalingOutcome actual() {
    return judged().anyMatch(step -> Float.isNaN(step.running))
        ? new ScalingOutcome(0, 0, Double.NaN, Double.NaN, 0, Double.NaN, Double.NaN)
        : outcome(
            step -> steps.get(step).running,
            step -> steps.get(step).running,
            step -> Math.round(steps.get(step).running) != Math.round(steps.get(step - 1).running));
  }

  private ScalingOutcome outcome(
      IntToDoubleFunction paidAt, IntToDoubleFunction servingAt, IntPredicate scalesAt) {
    double hours = length / 3_600_000.0;
    ScalingOutcome outcome = ScalingOutcome.EMPTY;
    for (int step = firstJudged; firstJudged >= 0 && step < size(); step++) {
      double load = load(step);
      if (!Double.isNaN(load)) {
        double paid = paidAt.applyAsDouble(step);
        double serving = servingAt.applyAsDouble(step);
        double used = Math.max(0, Math.min(load, serving));
        outcome =
            outcome.plus(
                new ScalingOutcome(
                    1,
                    UnitSpec.covers(serving, load) && !steps.get(step).saturated ? 1 : 0,
                    paid * hours,
                    (paid - used) * hours,
                    scalesAt.test(step) ? 1 : 0,
                    unit.watts(paid, used) * hours / 1000,
                    paid * hours * steps.get(step).price));
      }
    }
    return outcome;
  }
}
