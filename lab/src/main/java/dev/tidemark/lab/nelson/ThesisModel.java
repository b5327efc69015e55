package dev.tidemark.lab.nelson;

import static java.util.Objects.requireNonNull;

import dev.tidemark.job.settings.Options;
import dev.tidemark.lab.compare.BenchmarkModel;
import dev.tidemark.lab.compare.Split;
import dev.tidemark.lab.compare.Target;
import dev.tidemark.models.explain.Explanation;
import dev.tidemark.models.explain.FeatureContribution;
import dev.tidemark.models.explain.LinguisticVariable;
import dev.tidemark.models.explain.RuleBank;
import dev.tidemark.models.explain.RuleMiner;
import dev.tidemark.models.racann.FiniteDifferenceAttribution;
import dev.tidemark.models.racann.RacannWindow;
import dev.tidemark.models.series.CalendarContext;
import dev.tidemark.models.series.Reading;
import dev.tidemark.models.series.SeriesKey;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * One of the thesis's systems in a comparison. Its quantiles are those of its errors on each
 * series' training targets.
 *
 * @param banks told of each context's explanations
 */
public record ThesisModel(
    ThesisArchitecture design, Variation variation, Optional<BiConsumer<String, RuleMiner>> banks)
    implements BenchmarkModel {
  private static final int EXPLAINED = 500;

  /**
   * Departures from the thesis's set-up.
   *
   * @param epochs 0 for each system's own
   * @param without rows of its table 1 to leave out
   * @param recursive whether to learn one step, and reach the horizon by feeding forecasts back
   */
  public record Variation(int epochs, Set<Integer> without, boolean recursive) {}

  @Override
  public List<QuantileForecast> run(Split split) {
    ZoneId zone = split.settings().get(Options.ZONE);
    Map<CalendarContext, ThesisArchitecture.Batch> batches = new LinkedHashMap<>();
    byContext(split.train())
        .forEach(
            (context, targets) -> {
              float[] labels = new float[targets.size()];
              for (int i = 0; i < labels.length; i++) {
                labels[i] =
                    (variation.recursive ? targets.get(i).next() : targets.get(i).actual())
                        / targets.get(i).lookback().whole();
              }
              batches.put(
                  context,
                  new ThesisArchitecture.Batch(
                      targets.stream()
                          .map(target -> inputs(target.lookback(), target.horizon(), zone))
                          .toArray(float[][]::new),
                      labels));
            });
    Map<CalendarContext, Function<float[][], float[]>> models =
        design.train(batches, variation.epochs > 0 ? variation.epochs : design.epochs);
    banks.ifPresent(out -> explain(split, models, zone, out));
    Map<Reading, Double> fitted = predict(split.train(), models, zone);
    Map<SeriesKey, double[]> errors =
        split.train().stream()
            .collect(
                Collectors.groupingBy(
                    target -> target.reading().series(),
                    Collectors.collectingAndThen(
                        Collectors.toList(),
                        ofContext ->
                            ofContext.stream()
                                .mapToDouble(
                                    target ->
                                        target.actual()
                                            - requireNonNull(fitted.get(target.reading())))
                                .sorted()
                                .toArray())));
    Map<Reading, Double> values = predict(split.test(), models, zone);
    return split.test().stream()
        .map(
            target -> {
              double value = requireNonNull(values.get(target.reading()));
              double[] ofContext = errors.getOrDefault(target.reading().series(), new double[1]);
              return new QuantileForecast(
                  value,
                  split.levels().stream()
                      .mapToDouble(level -> value + ofContext[(int) (level * ofContext.length)])
                      .toArray());
            })
        .toList();
  }

  private static Map<CalendarContext, List<Target>> byContext(List<Target> targets) {
    return targets.stream()
        .sorted(Comparator.comparingLong(target -> target.reading().time()))
        .collect(Collectors.groupingBy(Target::context, LinkedHashMap::new, Collectors.toList()));
  }

  private float[] inputs(RacannWindow lookback, int horizon, ZoneId zone) {
    float[] inputs = lookback.inputs(horizon, zone);
    for (int input = 0; input < inputs.length; input++) {
      inputs[input] = variation.without.contains(RacannWindow.row(input)) ? 0 : inputs[input];
    }
    return inputs;
  }

  private Map<Reading, Double> predict(
      List<Target> targets,
      Map<CalendarContext, Function<float[][], float[]>> models,
      ZoneId zone) {
    Map<Reading, Double> values = new HashMap<>();
    byContext(targets)
        .forEach(
            (context, ofContext) -> {
              // A context that training never met borrows the model of its weekday, or else the
              // latest.
              CalendarContext nearest =
                  models.containsKey(context)
                      ? context
                      : models.keySet().stream()
                          .reduce(
                              (best, next) ->
                                  best.weekday() == context.weekday()
                                          && next.weekday() != context.weekday()
                                      ? best
                                      : next)
                          .orElseThrow();
              int horizon = ofContext.get(0).horizon();
              RacannWindow[] pasts =
                  ofContext.stream().map(Target::lookback).toArray(RacannWindow[]::new);
              for (int round = 0; round < (variation.recursive ? horizon : 1); round++) {
                float[] shares =
                    requireNonNull(models.get(nearest))
                        .apply(
                            Arrays.stream(pasts)
                                .map(past -> inputs(past, horizon, zone))
                                .toArray(float[][]::new));
                Arrays.setAll(pasts, i -> pasts[i].then(shares[i]));
              }
              for (int i = 0; i < pasts.length; i++) {
                values.put(
                    ofContext.get(i).reading(), (double) pasts[i].values()[0] * pasts[i].whole());
              }
            });
    return values;
  }

  private void explain(
      Split split,
      Map<CalendarContext, Function<float[][], float[]>> models,
      ZoneId zone,
      BiConsumer<String, RuleMiner> out) {
    Map<String, RuleMiner> surveys = new LinkedHashMap<>();
    byContext(split.train())
        .forEach(
            (context, ofContext) -> {
              String resource = ofContext.get(0).reading().series().resource();
              RuleMiner miner =
                  surveys.computeIfAbsent(
                      design == ThesisArchitecture.DNN ? resource : RuleBank.id(resource, context),
                      unused -> new RuleMiner());
              for (int i = 0; i < ofContext.size(); i += 1 + ofContext.size() / EXPLAINED) {
                FeatureContribution daytime =
                    FeatureContribution.daytime(ofContext.get(i).reading().time(), zone);
                Explanation explanation =
                    FiniteDifferenceAttribution.explain(
                            inputs(ofContext.get(i).lookback(), ofContext.get(i).horizon(), zone),
                            requireNonNull(models.get(context)))
                        .with(daytime);
                float week = (context.weekday().getValue() - 1 + daytime.level()) / 7;
                miner.add(
                    design != ThesisArchitecture.DNN
                        ? explanation
                        : explanation
                            .with(
                                new FeatureContribution(
                                    "weekday", LinguisticVariable.WEEKDAY, Float.NaN, week))
                            .with(
                                new FeatureContribution(
                                    "week-time", LinguisticVariable.WEEK_TIME, Float.NaN, week)));
              }
            });
    surveys.forEach(out);
  }
}
