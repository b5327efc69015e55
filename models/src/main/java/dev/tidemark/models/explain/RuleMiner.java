package dev.tidemark.models.explain;

import static java.util.Objects.requireNonNull;

import dev.tidemark.models.storage.Codecs;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The rule miner: it counts fuzzy memberships over explained forecasts, in a fixed size, and
 * derives rules from them.
 */
public final class RuleMiner {
  private final Map<String, FuzzyCounts> variables = new TreeMap<>();

  public void add(Explanation explanation) {
    for (FeatureContribution contribution : explanation.contributions()) {
      variables
          .computeIfAbsent(
              contribution.name(), unused -> new FuzzyCounts(contribution.linguistic()))
          .add(contribution, explanation.utilization());
    }
  }

  void addAll(RuleMiner other) {
    other.variables.forEach(
        (name, evidence) ->
            variables
                .computeIfAbsent(name, unused -> new FuzzyCounts(evidence.linguistic()))
                .addAll(evidence));
  }

  /** The inputs' mean influence over the greatest, greatest first. */
  public Map<String, Double> influence() {
    List<Map.Entry<String, FuzzyCounts>> inputs =
        variables.entrySet().stream()
            .filter(entry -> entry.getValue().influence() > 0)
            .sorted(Comparator.comparingDouble(entry -> -entry.getValue().influence()))
            .toList();
    Map<String, Double> scores = new LinkedHashMap<>();
    inputs.forEach(
        input ->
            scores.put(
                input.getKey(),
                input.getValue().influence() / inputs.get(0).getValue().influence()));
    return scores;
  }

  /**
   * The time rules, and then those of the most influential inputs; in each, the greatest lift
   * first.
   */
  public List<Rule> rules(RuleFilter ruleFilter) {
    List<Rule> rules =
        new ArrayList<>(
            rules(
                variables.keySet().stream()
                    .filter(name -> Double.isNaN(evidence(name).influence())),
                ruleFilter));
    // Inputs that agree would say the same thing again and again, so each outcome gets one rule.
    Set<String> said = new HashSet<>();
    for (Rule rule :
        rules(
            influence().keySet().stream()
                .filter(name -> !evidence(name).rules(name, ruleFilter).isEmpty())
                .limit(ruleFilter.features()),
            ruleFilter)) {
      if (said.add(rule.consequent())) {
        rules.add(rule);
      }
    }
    return rules;
  }

  /** Terms overlap, so each antecedent keeps only its truest consequent. */
  private List<Rule> rules(Stream<String> names, RuleFilter ruleFilter) {
    Set<String> antecedents = new HashSet<>();
    return names
        .flatMap(name -> evidence(name).rules(name, ruleFilter).stream())
        .filter(ruleFilter::admit)
        .sorted(Comparator.comparingDouble(rule -> -rule.truth()))
        .filter(rule -> antecedents.add(rule.variable() + "/" + rule.term()))
        .sorted(Comparator.comparingDouble(rule -> -rule.lift()))
        .toList();
  }

  private FuzzyCounts evidence(String name) {
    return requireNonNull(variables.get(name));
  }

  void write(DataOutput out) throws IOException {
    Codecs.writeMap(out, variables, FuzzyCounts::write);
  }

  static RuleMiner read(DataInput in) throws IOException {
    RuleMiner miner = new RuleMiner();
    miner.variables.putAll(Codecs.readMap(in, FuzzyCounts::read));
    return miner;
  }
}
