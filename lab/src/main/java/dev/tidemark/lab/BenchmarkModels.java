package dev.tidemark.lab;

import dev.tidemark.job.settings.InsightKeys;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.job.settings.UserError;
import dev.tidemark.lab.compare.BenchmarkModel;
import dev.tidemark.lab.compare.BuiltInModels;
import dev.tidemark.lab.dezhabad.LeastSquares;
import dev.tidemark.lab.dezhabad.QuantileNetwork;
import dev.tidemark.lab.dezhabad.Trees;
import dev.tidemark.lab.nelson.ThesisArchitecture;
import dev.tidemark.lab.nelson.ThesisModel;
import dev.tidemark.models.rules.Survey;
import dev.tidemark.models.series.Words;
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
                      (context, survey) -> explain(name + " " + Words.printable(context), survey))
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

  private void explain(String title, Survey survey) {
    explained.add(
        System.lineSeparator()
            + title
            + ": "
            + survey.influence().entrySet().stream()
                .limit(5)
                .map(input -> input.getKey() + " " + Words.number(input.getValue()))
                .collect(Collectors.joining(", ")));
    survey
        .rules(InsightKeys.thresholds(settings))
        .forEach(
            rule ->
                explained.add(
                    "  "
                        + rule.text()
                        + " (truth "
                        + Words.number(rule.truth())
                        + ", lift "
                        + Words.number(rule.lift())
                        + ")"));
  }
}
