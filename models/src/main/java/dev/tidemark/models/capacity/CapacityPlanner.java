package dev.tidemark.models.capacity;

import static java.util.Objects.requireNonNull;

import dev.tidemark.models.forecast.calibration.Forecast;
import dev.tidemark.models.numeric.EwmaArray;
import dev.tidemark.models.series.Owner;
import dev.tidemark.models.storage.Codecs;
import dev.tidemark.models.storage.StateVersion;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** The capacity planner of one pool: it decides the number of units at each step. */
public final class CapacityPlanner {
  /** A member that leaves this soon after a scale-down is taken to have followed it. */
  private static final long DRAINING = Duration.ofMinutes(30).toMillis();

  private static final double COMPLIANCE_HALF_LIFE = Duration.ofDays(2).toMillis();
  private static final int DRIVERS = 3;

  /** By this step of a new pool, all of its members have reported. */
  private static final int FOUNDING_STEPS = 2;

  private ConstraintSelector selector = new ConstraintSelector();
  private SlaController slaController = new SlaController();
  private DecisionHistory history = new DecisionHistory();
  private StalenessTracker staleness = new StalenessTracker();
  private PoolCalendar calendar = new PoolCalendar();
  private GrowthGuard guard = new GrowthGuard();
  private EwmaArray compliance = new EwmaArray(1);
  private @Nullable Decision last;

  /** The units that the pool had when its warm-up began. */
  private int warmUpFloor;

  /**
   * Decides for a step. There is no decision if no resource may decide (see {@link NoDecision}), or
   * if the whole pool has been silent for the member timeout.
   *
   * @param forecasts of the pool's resources that have data in the step, in any order
   */
  public Optional<Decision> decide(
      long time, long length, List<Forecast> forecasts, ScalingPolicy configured, ZoneId zone) {
    calendar.update(forecasts);
    ScalingPolicy policy = calendar.policyAt(time, length, configured);
    ConstraintSelector.Selection selection = selector.select(forecasts, policy);
    recordOutcome(selection.deciding(), policy, time - policy.lead() * length);
    List<ResourceRequirement> needs =
        selection.deciding().stream()
            .map(
                constraint ->
                    slaController.need(constraint, selector.overhead(constraint), policy, history))
            .toList();
    long memory = Math.max(policy.lead() * length, DRAINING + length);
    forecasts.forEach(forecast -> staleness.forget(forecast.reading().series().resource()));
    Optional<String> absence =
        staleness.update(time, needs, history.serving(time - memory), policy.memberTimeout());
    if (!staleness.isOpen()) {
      return Optional.empty();
    }
    Optional<ResourceRequirement> limiting =
        needs.stream().max(Comparator.comparingDouble(ResourceRequirement::plan));
    Decision decision =
        limiting.isEmpty()
            ? hold(
                time,
                policy,
                calendar.explain(
                    absence.orElseThrow() + ", so capacity holds", time, length, policy, zone))
            : plan(selection, needs, limiting.get(), policy, absence, zone);
    // The scale-down delay keeps the forecast's need, and not what saturation added to it.
    history.add(
        new DecisionHistory.Entry(
            time,
            limiting.map(ResourceRequirement::plan).orElse(decision.units() / policy.headroom()),
            limiting
                .map(need -> policy.unitsFor(need.plan()))
                .orElse(Math.min(decision.neededUnits(), decision.units())),
            decision.units()),
        Math.max(memory, policy.scaleDownDelay().toMillis()));
    last = decision;
    return Optional.of(decision);
  }

  /** Whether its last step had a decision. */
  public boolean isDeciding() {
    return staleness.isOpen();
  }

  /**
   * The controller is given the plans before headroom and limits. Otherwise it would use up the
   * buffer, and wind up at a limit.
   */
  private void recordOutcome(List<Constraint> deciding, ScalingPolicy policy, long leadAgo) {
    OptionalDouble planned = history.since(leadAgo).mapToDouble(DecisionHistory.Entry::plan).min();
    if (planned.isPresent() && !deciding.isEmpty()) {
      double load = loadOf(deciding);
      Decision.Status status = requireNonNull(last).status();
      if (status != Decision.Status.AT_LIMIT
          && status != Decision.Status.GROWTH_STOPPED
          && deciding.stream().allMatch(constraint -> constraint.reading().isLearnable())) {
        slaController.recordOutcome(load > planned.getAsDouble(), policy.sla());
      }
      compliance.add(
          0,
          UnitSpec.covering(load) <= history.serving(leadAgo) && !isSaturated(deciding) ? 1 : 0,
          EwmaArray.rate(COMPLIANCE_HALF_LIFE / deciding.get(0).reading().length()));
    }
  }

  private Decision hold(long time, ScalingPolicy policy, String reason) {
    Decision before = requireNonNull(last);
    int units = policy.limits().apply(before.units(), before.units());
    return new Decision(
        before.pool(),
        time,
        units,
        before.neededUnits(),
        units - before.units(),
        0,
        0,
        Decision.Status.STALE,
        before.limitedBy(),
        before.resources().stream()
            .map(usage -> new Decision.Usage(usage.resource(), usage.demand(), 0))
            .toList(),
        Double.NaN,
        compliance.get(0),
        reason,
        before.drivers(),
        false,
        before.advice(),
        before.owner(),
        before.footprint().unobserved());
  }

  private Decision plan(
      ConstraintSelector.Selection selection,
      List<ResourceRequirement> needs,
      ResourceRequirement limiting,
      ScalingPolicy policy,
      Optional<String> absence,
      ZoneId zone) {
    List<Constraint> deciding = selection.deciding();
    Constraint tightest =
        deciding.stream()
            .filter(constraint -> constraint.reading().isSaturated())
            .findFirst()
            .orElse(limiting.constraint());
    Owner owner = selection.owner().orElse(last == null ? null : last.owner());
    long time = limiting.reading().time();
    int members = Math.max(staleness.present(), selection.members());
    // A new pool is assumed to have at least the units that its present demand needs.
    int previous =
        last == null ? Math.max(members, UnitSpec.covering(loadOf(deciding))) : last.units();
    ScalingRules rules = new ScalingRules(policy, history, time, previous);

    int forecastUnits = policy.unitsFor(limiting.plan());
    Target needed =
        ScalingRules.growIfSaturated(
            new Target(
                forecastUnits,
                Reasons.need(limiting, forecastUnits, policy, zone),
                Decision.Status.OK),
            tightest);
    Target target = rules.delayScaleDown(needed);
    target = rules.holdThroughCollapse(target, deciding);
    target = rules.holdWhileStale(target, absence);
    target = keepWarmUpFloor(target, deciding, members, previous);
    target = rules.clearTolerance(target, members, policy.toleranceFor(owner));
    target =
        rules.stopGrowth(
            target, tightest, guard.cap(tightest, selector.isFilledByOverhead(tightest), policy));
    target = rules.applyLimits(target);

    boolean canLend =
        target.status().isSure()
            && deciding.stream()
                .noneMatch(
                    constraint ->
                        constraint.reading().isSaturated() || constraint.reading().isCollapsed());
    int presentUnits =
        (int) Math.round(tightest.reading().provenance().count() * tightest.unitsPerMember());
    return new Decision(
        limiting.reading().series().name(),
        time,
        target.units(),
        needed.units(),
        last == null ? 0 : target.units() - previous,
        members,
        canLend ? Math.max(0, presentUnits - target.units()) : 0,
        target.status(),
        tightest.resource(),
        UsageReport.of(selection.all(), needs, canLend, policy),
        loadOf(deciding),
        compliance.get(0),
        calendar.explain(target.reason(), time, limiting.reading().length(), policy, zone),
        tightest.forecast().explanation().strongest(DRIVERS),
        isSaturated(deciding),
        selection.advice(),
        owner,
        Footprint.of(
            selection.all(), limiting.constraint(), limiting.overhead(), tightest.supply()));
  }

  /** What we ordered while warming up may have been a mistake, and can be given back. */
  private Target keepWarmUpFloor(
      Target target, List<Constraint> deciding, int members, int previous) {
    if (deciding.stream().noneMatch(constraint -> constraint.forecast().flags().warmingUp())) {
      warmUpFloor = previous;
      return target;
    }
    // Only the first steps count. Later, the surplus members of a rollout would raise the floor,
    // and so each other.
    if (last == null || deciding.get(0).reading().count() <= FOUNDING_STEPS) {
      warmUpFloor = Math.max(warmUpFloor, members);
    }
    return target
        .atLeast(
            warmUpFloor, "the pool is warming up, so it keeps the " + warmUpFloor + " that it had")
        .marked(Decision.Status.WARMING_UP);
  }

  private static double loadOf(List<Constraint> deciding) {
    return deciding.stream().mapToDouble(Constraint::load).max().orElseThrow();
  }

  private static boolean isSaturated(List<Constraint> deciding) {
    return deciding.stream().anyMatch(constraint -> constraint.reading().isSaturated());
  }

  public void write(DataOutput out) throws IOException {
    slaController.write(out);
    history.write(out);
    staleness.write(out);
    compliance.write(out);
    Codecs.writeNullable(out, last, Decision::write);
    selector.write(out);
    guard.write(out);
    out.writeInt(warmUpFloor);
    calendar.write(out);
  }

  public static CapacityPlanner read(DataInput in) throws IOException {
    CapacityPlanner planner = new CapacityPlanner();
    planner.slaController = SlaController.read(in);
    planner.history = DecisionHistory.read(in);
    planner.staleness = StalenessTracker.read(in);
    planner.compliance = EwmaArray.read(in);
    planner.last = Codecs.readNullable(in, Decision::read);
    if (StateVersion.of(in) < 2) {
      planner.warmUpFloor = planner.staleness.present();
    } else {
      planner.selector = ConstraintSelector.read(in);
      planner.guard = GrowthGuard.read(in);
      planner.warmUpFloor = in.readInt();
      planner.calendar = PoolCalendar.read(in);
    }
    return planner;
  }
}
