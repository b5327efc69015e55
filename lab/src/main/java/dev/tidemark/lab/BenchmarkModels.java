package dev.tidemark.lab;

import dev.tidemark.job.settings.AnomalyOptions;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.job.settings.UserError;
import dev.tidemark.lab.compare.BenchmarkModel;
import dev.tidemark.lab.compare.BuiltInModels;
import dev.tidemark.lab.dezhabad.LeastSquares;
import dev.tidemark.lab.dezhabad.QuantileNetwork;
import dev.tidemark.lab.dezhabad.Trees;
import dev.tidemark.lab.nelson.ThesisArchitecture;
import dev.tidemark.lab.nelson.ThesisModel;
import dev.tidemark.models.explain.RuleMiner;
import dev.tidemark.models.series.DisplayFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** The models by name, and what the thesis's say of their own forecasts. */
final class BenchmarkModels {
  static final String ALL =
      "tidemark,naive,tss,racann,dnn,ols,linear-quantile,forest,boosting,mlp,lstm";

  private final Settings settings;
  private final ThesisModel.Variation variation;
  private final boolean rules;
  private final List<String> explained = new ArrayList<>();

  BenchmarkModels(Settings settings, ThesisModel.Variation variation, boolean rules) {
    this.settings = settings;
    this.variation = variation;
    this.rules = rules;
  }

  BenchmarkModel named(String name) {
    return switch (name) {
      case "tidemark" -> BuiltInModels::tidemark;
      case "naive" -> BuiltInModels::naive;
      case "tss", "racann", "dnn" ->
          new ThesisModel(
              ThesisArchitecture.valueOf(name.toUpperCase(Locale.ROOT)),
              variation,
              rules
                  ? Optional.of(
                      (context, miner) ->
                          explain(name + " " + DisplayFormat.printable(context), miner))
                  : Optional.empty());
      case "ols" -> new LeastSquares();
      case "linear-quantile" -> QuantileNetwork.LINEAR;
      case "forest" -> Trees::forest;
      case "boosting" -> Trees::boosting;
      case "mlp" -> QuantileNetwork.MLP;
      case "lstm" -> QuantileNetwork.LSTM;
      default ->
          throw new UserError(
              "--models: there is no model '" + name + "'. Choose from " + ALL + ".");
    };
  }

  /** Lines of influence and rules, from the models that have run. */
  List<String> explained() {
    return explained;
  }

  private void explain(String title, RuleMiner miner) {
    explained.add(
        System.lineSeparator()
            + title
            + ": "
            + miner.influence().entrySet().stream()
                .limit(5)
                .map(input -> input.getKey() + " " + DisplayFormat.number(input.getValue()))
                .collect(Collectors.joining(", ")));
    miner
        .rules(AnomalyOptions.ruleFilter(settings))
        .forEach(
            rule ->
                explained.add(
                    "  "
                        + rule.text()
                        + " (truth "
                        + DisplayFormat.number(rule.truth())
                        + ", lift "
                        + DisplayFormat.number(rule.lift())
                        + ")"));
  }
}
