package dev.tidemark.lab.score;

import dev.tidemark.cli.terminal.Console;
import dev.tidemark.cli.terminal.Table;
import dev.tidemark.models.series.DisplayFormat;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hipparchus.stat.StatUtils;
import org.hipparchus.stat.descriptive.rank.Percentile;

/**
 * The idle capacity of a pool's decisions, beside that of reactive rules. Each rule is scaled, with
 * hindsight, to cover as many steps. A unit is paid for from the step after its order, serves after
 * the lead, and is gone as soon as it is released.
 */
record CapacityScore(double compliance, double overBestRule, double overHpa, double overStatic) {
  private static final int[] WINDOW_HOURS = {1, 3, 24};
  private static final int RECENT_STEPS = 3;

  /** Demand and decisions are in units. */
  static CapacityScore of(
      StepSeries demand, StepSeries decided, int judgedFrom, int lead, int day) {
    Judge judge =
        new Judge(
            demand,
            IntStream.range(judgedFrom, demand.size())
                .filter(row -> !Double.isNaN(demand.at(row)))
                .toArray(),
            lead);
    StepSeries last = demand.filled();
    StepSeries plan = decided.filled();
    double compliance =
        judge
            .shortfallRatios(plan)
            .map(ratio -> ratio <= 1 + 1e-9 ? 1 : 0)
            .average()
            .orElse(Double.NaN);
    double hpa = judge.idleWhenScaled(last, compliance);
    double fixed = judge.idleWhenScaled(last.map(row -> 1), compliance);
    double yesterday =
        judge.idleWhenScaled(
            last.map(
                row ->
                    Math.max(
                        peak(last, row - RECENT_STEPS + 1, row),
                        peak(last, row - day, row - day + lead + 1))),
            compliance);
    double windowed =
        Arrays.stream(WINDOW_HOURS)
            .mapToDouble(
                hours ->
                    judge.idleWhenScaled(
                        last.map(row -> peak(last, row - Math.max(1, hours * day / 24) + 1, row)),
                        compliance))
            .min()
            .orElseThrow();
    double idle = judge.idle(plan, 1);
    return new CapacityScore(
        compliance,
        idle / DoubleStream.of(hpa, fixed, yesterday, windowed).min().orElseThrow(),
        idle / hpa,
        idle / fixed);
  }

  private static double peak(StepSeries series, int from, int to) {
    return series.between(from, to).max().orElse(0);
  }

  private record Judge(StepSeries demand, int[] rows, int lead) {
    DoubleStream shortfallRatios(StepSeries plan) {
      return Arrays.stream(rows)
          .mapToDouble(row -> demand.at(row) / plan.between(row - lead, row - 1).min().orElse(0));
    }

    double idle(StepSeries plan, double factor) {
      return Arrays.stream(rows)
          .mapToDouble(row -> Math.max(0, factor * plan.at(row - 1) - demand.at(row)))
          .sum();
    }

    double idleWhenScaled(StepSeries rule, double compliance) {
      StepSeries plan = rule.map(row -> Math.max(1, rule.at(row)));
      return idle(
          plan,
          new Percentile()
              .withEstimationType(Percentile.EstimationType.R_7)
              .evaluate(
                  shortfallRatios(plan).toArray(), Math.max(Double.MIN_VALUE, 100 * compliance)));
    }
  }

  /** Compliance is the mean over the pools, and the ratios are geometric means. */
  static void print(List<CapacityScore> pools, Console console) {
    DoubleSummaryStatistics covered =
        pools.stream().mapToDouble(CapacityScore::compliance).summaryStatistics();
    console.result("%s", "");
    new Table(
            "pools",
            "compliance",
            "worst pool",
            "idle, over the best rule's",
            "over the HPA's",
            "over static")
        .add(
            Table.whole(pools.size()),
            Table.percent(covered.getAverage()),
            Table.percent(covered.getMin()))
        .extend(
            Stream.<ToDoubleFunction<CapacityScore>>of(
                    CapacityScore::overBestRule, CapacityScore::overHpa, CapacityScore::overStatic)
                .map(
                    ratio ->
                        DisplayFormat.number(
                            StatUtils.geometricMean(pools.stream().mapToDouble(ratio).toArray()))))
        .print(console);
  }
}
